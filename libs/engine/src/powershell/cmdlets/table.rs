//! The known cmdlets, with their aliases and parameters. A test compares them with PowerShell's own.

use super::Cmdlet;
use super::Kind::{self, *};

/// Aliases on every system, as `alias=Cmdlet`. Some are here only so that their cmdlet is not taken
/// for the program of that name.
pub(in crate::powershell) const ALIASES: &str = "\
    %=ForEach-Object ?=Where-Object cd=Set-Location chdir=Set-Location clc=Clear-Content \
    copy=Copy-Item cpi=Copy-Item cvpa=Convert-Path del=Remove-Item dir=Get-ChildItem \
    echo=Write-Output epcsv=Export-Csv erase=Remove-Item fc=Format-Custom fl=Format-List \
    foreach=ForEach-Object ft=Format-Table fw=Format-Wide gc=Get-Content gci=Get-ChildItem \
    gcm=Get-Command gi=Get-Item gl=Get-Location gm=Get-Member gps=Get-Process group=Group-Object \
    gu=Get-Unique gv=Get-Variable history=Get-History icm=Invoke-Command iex=Invoke-Expression \
    ii=Invoke-Item ipcsv=Import-Csv irm=Invoke-RestMethod iwr=Invoke-WebRequest \
    md=mkdir measure=Measure-Object mi=Move-Item move=Move-Item ni=New-Item oh=Out-Host popd=Pop-Location \
    pushd=Push-Location pwd=Get-Location rd=Remove-Item ren=Rename-Item ri=Remove-Item \
    rni=Rename-Item rvpa=Resolve-Path sal=Set-Alias saps=Start-Process select=Select-Object \
    set=Set-Variable si=Set-Item sl=Set-Location sls=Select-String spps=Stop-Process \
    sv=Set-Variable type=Get-Content where=Where-Object";
/// Aliases on Windows alone. Elsewhere most of these names are programs.
const WINDOWS_ALIASES: &str = "\
    ac=Add-Content cat=Get-Content compare=Compare-Object cp=Copy-Item diff=Compare-Object \
    kill=Stop-Process ls=Get-ChildItem man=Get-Help mount=New-PSDrive mv=Move-Item \
    ps=Get-Process rm=Remove-Item rmdir=Remove-Item sc=Set-Content sleep=Start-Sleep \
    sort=Sort-Object start=Start-Process tee=Tee-Object write=Write-Output";

/// The cmdlet that a name stands for, or else the name itself.
pub(in crate::powershell) fn usual_name(name: &str, is_on_windows: bool) -> &str {
    // As in `Microsoft.PowerShell.Management\Remove-Item`.
    let name = match name.split_once('\\') {
        Some((module, cmdlet)) if is_own_module(module) && find(cmdlet, false).is_some() => cmdlet,
        _ => name,
    };
    let lists = [ALIASES, if is_on_windows { WINDOWS_ALIASES } else { "" }];
    let mut aliases = lists
        .iter()
        .flat_map(|list| list.split(' '))
        .filter_map(|alias| alias.split_once('='));
    aliases
        .find(|(alias, _)| alias.eq_ignore_ascii_case(name))
        .map_or(name, |(_, cmdlet)| cmdlet)
}

fn is_own_module(name: &str) -> bool {
    ["Core", "Management", "Utility"]
        .iter()
        .any(|module| name.eq_ignore_ascii_case(&format!("Microsoft.PowerShell.{module}")))
}

/// The cmdlet of this name, in any case.
pub(in crate::powershell) fn find(name: &str, is_on_windows: bool) -> Option<&'static Cmdlet> {
    let found = CMDLETS
        .iter()
        .find(|cmdlet| cmdlet.name.eq_ignore_ascii_case(name));
    // Elsewhere `mkdir` is the program.
    found.filter(|cmdlet| is_on_windows || cmdlet.kind != CreatesDirectory)
}

const fn row(
    name: &'static str,
    kind: Kind,
    positions: &'static str,
    parameters: &'static str,
) -> Cmdlet {
    Cmdlet {
        name,
        kind,
        positions,
        parameters,
    }
}

/// See [`Cmdlet`] for how positions and parameters are written.
#[rustfmt::skip]
pub(in crate::powershell) const CMDLETS: &[Cmdlet] = &[
    row("Add-Content", Writes, "Path Value",
        "Value PassThru! Path LiteralPath|PSPath|LP Filter Include Exclude Force! Credential? \
        WhatIf|wi! Confirm|cf! NoNewline!~ Encoding~ AsByteStream!~"),
    row("Clear-Content", Writes, "Path",
        "Path LiteralPath|PSPath|LP Filter Include Exclude Force! Credential? WhatIf|wi! \
        Confirm|cf!"),
    row("Compare-Object", Rearranges, "ReferenceObject DifferenceObject",
        "ReferenceObject DifferenceObject SyncWindow Property? ExcludeDifferent! IncludeEqual! \
        PassThru! Culture CaseSensitive!"),
    row("Convert-Path", TestsPath, "Path",
        "Path LiteralPath|PSPath|LP Force!"),
    row("ConvertFrom-Csv", Computes, "InputObject Delimiter",
        "Delimiter UseCulture! InputObject Header"),
    row("ConvertFrom-Json", Computes, "InputObject",
        "InputObject AsHashtable! Depth NoEnumerate! DateKind"),
    row("ConvertTo-Csv", Computes, "InputObject Delimiter",
        "InputObject Delimiter UseCulture! IncludeTypeInformation|ITI! NoTypeInformation|NTI! \
        QuoteFields|QF UseQuotes|UQ NoHeader!"),
    row("ConvertTo-Json", Computes, "InputObject",
        "InputObject Depth Compress! EnumsAsStrings! AsArray! EscapeHandling"),
    row("Copy-Item", Copies, "Path Destination",
        "Path LiteralPath|PSPath|LP Destination Container!? Force! Filter Include Exclude \
        Recurse! PassThru! Credential? WhatIf|wi! Confirm|cf! FromSession~? ToSession~?"),
    row("Export-Csv", Writes, "Path Delimiter",
        "InputObject Path LiteralPath|PSPath|LP? Force! NoClobber|NoOverwrite! Encoding Append! \
        Delimiter UseCulture! IncludeTypeInformation|ITI! NoTypeInformation|NTI! QuoteFields|QF \
        UseQuotes|UQ NoHeader! WhatIf|wi! Confirm|cf!"),
    row("ForEach-Object", ForEach, "Process*",
        "InputObject Begin Process End RemainingScripts? MemberName ArgumentList|Args? Parallel? \
        ThrottleLimit? TimeoutSeconds? AsJob!? UseNewRunspace!? WhatIf|wi! Confirm|cf!"),
    row("Format-List", Formats, "Property",
        "Property GroupBy View ShowError! DisplayError! Force! Expand InputObject"),
    row("Format-Table", Formats, "Property",
        "AutoSize! RepeatHeader! HideTableHeaders! Wrap! Property GroupBy View ShowError! \
        DisplayError! Force! Expand InputObject"),
    row("Format-Wide", Formats, "Property",
        "Property AutoSize! Column GroupBy View ShowError! DisplayError! Force! Expand \
        InputObject"),
    row("Get-ChildItem", ListsChildren, "Path Filter",
        "Path LiteralPath|PSPath|LP Filter Include Exclude Recurse|s|r! Depth Force! Name! \
        Attributes~ FollowSymlink!~ Directory|ad!~ File|af!~ Hidden|ah|h!~ ReadOnly|ar!~ \
        System|as!~"),
    row("Get-Command", Describes, "Name",
        "Name Verb Noun Module|PSSnapin? ExcludeModule? FullyQualifiedModule? CommandType|Type \
        TotalCount Syntax! ShowCommandInfo! ArgumentList|Args? All! ListImported! ParameterName \
        ParameterType UseFuzzyMatching! FuzzyMinimumDistance UseAbbreviationExpansion!"),
    row("Get-Content", Reads, "Path",
        "ReadCount TotalCount|First|Head Tail|Last Path LiteralPath|PSPath|LP Filter Include \
        Exclude Force! Credential? Delimiter~ Wait!~ Raw!~ Encoding~ AsByteStream!~"),
    row("Get-Date", Computes, "Date",
        "Date|LastWriteTime UnixTimeSeconds|UnixTime Year Month Day Hour Minute Second \
        Millisecond DisplayHint UFormat Format AsUTC!"),
    row("Get-FileHash", Hashes, "Path Algorithm",
        "Path LiteralPath|PSPath|LP InputStream? Algorithm"),
    row("Get-Item", ListsItems, "Path",
        "Path LiteralPath|PSPath|LP Filter Include Exclude Force! Credential?"),
    row("Get-Location", GetsLocation, "",
        "PSProvider? PSDrive? Stack!? StackName?"),
    row("Get-Member", Describes, "Name",
        "InputObject Name MemberType|Type View Static! Force!"),
    row("Get-Unique", Filters, "",
        "InputObject AsString! OnType! CaseInsensitive!"),
    row("Group-Object", Groups, "Property",
        "NoElement! AsHashTable|AHT! AsString! InputObject Property Culture CaseSensitive!"),
    row("Import-Csv", Reads, "Path Delimiter",
        "Delimiter Path LiteralPath|PSPath|LP UseCulture! Header Encoding"),
    row("Invoke-Expression", Evaluates, "Command",
        "Command"),
    row("Invoke-RestMethod", Fetches, "Uri",
        "FollowRelLink|FL! MaximumFollowRelLink|ML ResponseHeadersVariable|RHV? \
        StatusCodeVariable? UseBasicParsing! Uri HttpVersion WebSession SessionVariable|SV? \
        AllowUnencryptedAuthentication! Authentication Credential? UseDefaultCredentials! \
        CertificateThumbprint Certificate SkipCertificateCheck! SslProtocol Token UserAgent \
        DisableKeepAlive! ConnectionTimeoutSeconds|TimeoutSec OperationTimeoutSeconds Headers \
        SkipHeaderValidation! AllowInsecureRedirect! MaximumRedirection MaximumRetryCount \
        PreserveAuthorizationOnRedirect! RetryIntervalSec Method CustomMethod|CM \
        PreserveHttpMethodOnRedirect! UnixSocket NoProxy! Proxy ProxyCredential \
        ProxyUseDefaultCredentials! Body Form ContentType TransferEncoding InFile OutFile \
        PassThru! Resume! SkipHttpErrorCheck!"),
    row("Invoke-WebRequest", Fetches, "Uri",
        "UseBasicParsing! Uri HttpVersion WebSession SessionVariable|SV? \
        AllowUnencryptedAuthentication! Authentication Credential? UseDefaultCredentials! \
        CertificateThumbprint Certificate SkipCertificateCheck! SslProtocol Token UserAgent \
        DisableKeepAlive! ConnectionTimeoutSeconds|TimeoutSec OperationTimeoutSeconds Headers \
        SkipHeaderValidation! AllowInsecureRedirect! MaximumRedirection MaximumRetryCount \
        PreserveAuthorizationOnRedirect! RetryIntervalSec Method CustomMethod|CM \
        PreserveHttpMethodOnRedirect! UnixSocket NoProxy! Proxy ProxyCredential \
        ProxyUseDefaultCredentials! Body Form ContentType TransferEncoding InFile OutFile \
        PassThru! Resume! SkipHttpErrorCheck!"),
    row("Join-Path", JoinsPath, "Path ChildPath AdditionalChildPath*",
        "Path|PSPath ChildPath AdditionalChildPath Resolve!? Credential?"),
    row("Join-String", Formats, "Property Separator",
        "Property Separator OutputPrefix|op OutputSuffix|os SingleQuote! DoubleQuote! \
        FormatString UseCulture! InputObject"),
    row("Measure-Object", Groups, "Property",
        "InputObject Property StandardDeviation! Sum! AllStats! Average! Maximum! Minimum! Line! \
        Word! Character! IgnoreWhiteSpace!"),
    row("Move-Item", Moves, "Path Destination",
        "Path LiteralPath|PSPath|LP Destination Force! Filter Include Exclude PassThru! \
        Credential? WhatIf|wi! Confirm|cf!"),
    row("mkdir", CreatesDirectory, "Path",
        "Path Name Value Force! Credential? WhatIf|wi! Confirm|cf!"),
    row("New-Item", Creates, "Path",
        "Path Name ItemType|Type Value|Target Force! Credential? WhatIf|wi! Confirm|cf!"),
    row("Out-File", Writes, "FilePath Encoding",
        "FilePath|Path LiteralPath|PSPath|LP Encoding Append! Force! NoClobber|NoOverwrite! Width \
        NoNewline! InputObject WhatIf|wi! Confirm|cf!"),
    row("Out-Host", Computes, "",
        "Paging! InputObject"),
    row("Out-Null", Computes, "",
        "InputObject"),
    row("Out-String", Computes, "",
        "Stream! Width NoNewline! InputObject"),
    row("Pop-Location", PopsLocation, "",
        "PassThru! StackName?"),
    row("Push-Location", PushesLocation, "Path",
        "Path LiteralPath|PSPath|LP PassThru! StackName?"),
    row("Remove-Item", Removes, "Path",
        "Path LiteralPath|PSPath|LP Filter Include Exclude Recurse! Force! Credential? WhatIf|wi! \
        Confirm|cf!"),
    row("Rename-Item", Renames, "Path NewName",
        "Path LiteralPath|PSPath|LP NewName Force! PassThru! Credential? WhatIf|wi! Confirm|cf!"),
    row("Resolve-Path", TestsPath, "Path",
        "Path LiteralPath|PSPath|LP Relative! RelativeBasePath? Force! Credential?"),
    row("Select-Object", Selects, "Property",
        "InputObject Property ExcludeProperty ExpandProperty Unique! CaseInsensitive! Last First \
        Skip SkipLast Wait! Index SkipIndex"),
    row("Select-String", Searches, "Pattern Path",
        "Culture InputObject Pattern Path LiteralPath|PSPath|LP Raw! SimpleMatch! CaseSensitive! \
        Quiet! List! NoEmphasis! Include Exclude NotMatch! AllMatches! Encoding Context"),
    row("Set-Content", Writes, "Path Value",
        "Value PassThru! Path LiteralPath|PSPath|LP Filter Include Exclude Force! Credential? \
        WhatIf|wi! Confirm|cf! NoNewline!~ Encoding~ AsByteStream!~"),
    row("Set-Location", SetsLocation, "Path",
        "Path LiteralPath|PSPath|LP PassThru! StackName?"),
    row("Set-StrictMode", Computes, "",
        "Off! Version|v"),
    row("Sort-Object", Filters, "Property",
        "Stable! Descending! Unique! Top Bottom InputObject Property Culture CaseSensitive!"),
    row("Split-Path", Computes, "Path",
        "Path LiteralPath|PSPath|LP Qualifier! NoQualifier! Parent! Leaf! LeafBase! Extension! \
        Resolve!? IsAbsolute! Credential?"),
    row("Start-Process", Starts, "FilePath ArgumentList",
        "FilePath|PSPath|Path ArgumentList|Args Credential|RunAs? WorkingDirectory \
        LoadUserProfile|Lup! NoNewWindow|nnw! PassThru! RedirectStandardError|RSE \
        RedirectStandardInput|RSI RedirectStandardOutput|RSO Verb WindowStyle Wait! \
        UseNewEnvironment! Environment WhatIf|wi! Confirm|cf!"),
    row("Start-Sleep", Computes, "Seconds",
        "Seconds Milliseconds|ms Duration|ts"),
    row("Tee-Object", Writes, "FilePath",
        "InputObject FilePath|Path LiteralPath|PSPath|LP Append! Encoding Variable?"),
    row("Test-Path", TestsPath, "Path",
        "Path LiteralPath|PSPath|LP Filter Include Exclude PathType|Type IsValid! Credential? \
        OlderThan~ NewerThan~"),
    row("Where-Object", Filters, "Property Value",
        "InputObject FilterScript Property Value EQ|IEQ! CEQ! NE|INE! CNE! GT|IGT! CGT! LT|ILT! \
        CLT! GE|IGE! CGE! LE|ILE! CLE! Like|ILike! CLike! NotLike|INotLike! CNotLike! \
        Match|IMatch! CMatch! NotMatch|INotMatch! CNotMatch! Contains|IContains! CContains! \
        NotContains|INotContains! CNotContains! In|IIn! CIn! NotIn|INotIn! CNotIn! Is! IsNot! \
        Not!"),
    row("Write-Error", Computes, "Message",
        "Exception? Message|Msg ErrorRecord? Category ErrorId TargetObject? RecommendedAction \
        CategoryActivity|Activity CategoryReason|Reason CategoryTargetName|TargetName \
        CategoryTargetType|TargetType"),
    row("Write-Host", Computes, "Object*",
        "Object|Msg|Message NoNewline! Separator ForegroundColor BackgroundColor"),
    row("Write-Output", Echoes, "InputObject*",
        "InputObject NoEnumerate!"),
    row("Write-Verbose", Computes, "Message",
        "Message|Msg"),
    row("Write-Warning", Computes, "Message",
        "Message|Msg"),
];
