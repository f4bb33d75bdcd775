//! The names, attributes and methods that the subset allows.
//!
//! Before adding one, check that it cannot return a module, a frame, the class of a path or of a
//! file, or an attribute chosen by a string, and that it opens nothing.

use crate::list::has;

/// Builtins that only compute or print, whatever they are given.
const BUILTINS: &str = "abs all any ascii bin bool bytearray bytes callable chr complex dict dir \
    divmod enumerate exit filter float format frozenset hasattr hash hex id input int isinstance \
    iter len list map max min next oct ord pow print quit range repr reversed round set sorted str \
    sum tuple zip \
    AssertionError AttributeError BaseException BrokenPipeError EOFError Exception \
    FileNotFoundError IOError ImportError IndexError IsADirectoryError KeyError KeyboardInterrupt \
    LookupError ModuleNotFoundError NameError OSError PermissionError RuntimeError StopIteration \
    SystemExit TypeError UnicodeDecodeError UnicodeError ValueError ZeroDivisionError";

/// The rest of Python's builtins, but for its exceptions. None can be a variable's name, because
/// a variable that is not set yet falls back to the builtin.
const OTHER_BUILTINS: &str = "aiter anext breakpoint classmethod compile copyright credits delattr \
    eval exec frozendict getattr globals help issubclass license locals memoryview object open \
    property sentinel setattr slice staticmethod super type vars Ellipsis NotImplemented";

/// Builtins that neither change nor keep their arguments. The proof needs them to stay themselves.
const OBSERVERS: &str = "enumerate len print repr sorted str";

/// Members of standard modules that only compute, or use the standard streams.
pub(super) const MEMBERS: &[(&str, &str)] = &[
    ("ast", "literal_eval"),
    (
        "base64",
        "b64decode b64encode urlsafe_b64decode urlsafe_b64encode",
    ),
    ("collections", "Counter OrderedDict defaultdict deque"),
    ("csv", "DictReader DictWriter reader writer"),
    ("datetime", "UTC date datetime timedelta timezone"),
    ("decimal", "Decimal"),
    ("difflib", "ndiff unified_diff"),
    ("fnmatch", "fnmatch"),
    ("functools", "reduce"),
    ("hashlib", "md5 sha1 sha256 sha512"),
    ("html", "escape unescape"),
    ("io", "BytesIO StringIO"),
    (
        "itertools",
        "accumulate chain combinations count groupby islice permutations product zip_longest",
    ),
    ("json", "JSONDecodeError JSONDecoder dump dumps load loads"),
    ("json.decoder", "JSONDecodeError"),
    (
        "math",
        "ceil cos e exp factorial floor gcd inf isclose isnan log log10 log2 pi pow prod sin sqrt",
    ),
    ("operator", "itemgetter"),
    ("os", "getcwd linesep sep"),
    (
        "os.path",
        "abspath basename dirname expanduser join normpath relpath split splitext",
    ),
    ("pathlib.Path", "cwd home"),
    ("platform", "python_version"),
    ("pprint", "pformat pprint"),
    ("random", "choice randint random sample seed shuffle"),
    (
        "re",
        "A ASCII DOTALL I IGNORECASE M MULTILINE S VERBOSE X compile error escape findall finditer \
        fullmatch match search split sub subn",
    ),
    ("statistics", "mean median pstdev quantiles stdev"),
    ("string", "ascii_letters ascii_lowercase digits punctuation"),
    (
        "sys",
        "executable exit maxsize platform prefix stderr stdin stdout version version_info",
    ),
    ("textwrap", "dedent fill indent shorten wrap"),
    (
        "time",
        "gmtime localtime monotonic perf_counter sleep strftime time",
    ),
    ("tomllib", "TOMLDecodeError load loads"),
    ("unicodedata", "category east_asian_width name normalize"),
    (
        "urllib.parse",
        "parse_qs quote quote_plus unquote urlencode urljoin urlparse urlsplit",
    ),
    ("uuid", "UUID uuid4"),
    // Not a standard module. Its other loaders can build any object.
    ("yaml", "YAMLError safe_dump safe_load safe_load_all"),
];

/// Attributes that are harmless on every value that a program can hold, a `Path` included.
const ATTRIBUTES: &[&str] = &[
    // Text and bytes.
    "capitalize casefold center count decode encode endswith expandtabs find fromhex hex index \
    isalnum isalpha isascii isdigit islower isnumeric isprintable isspace isupper join ljust lower \
    lstrip partition removeprefix removesuffix rfind rindex rjust rpartition rsplit rstrip split \
    splitlines startswith strip title upper zfill",
    // Collections.
    "add append appendleft clear difference discard extend from_iterable fromkeys get insert \
    intersection issubset items keys most_common pop popleft remove reverse setdefault sort total \
    union update values",
    // Open files, which were judged when they were opened.
    "buffer close fieldnames flush getvalue read readline readlines seek write writeheader \
    writelines writerow writerows",
    // Regular expressions.
    "end findall finditer fullmatch group groupdict groups match pattern search span start sub \
    subn",
    // Dates.
    "astimezone date day days fromisoformat fromtimestamp hour isoformat minute month now second \
    seconds strftime strptime timestamp today total_seconds utc utcfromtimestamp utcnow year",
    // The text of paths and URLs.
    "as_posix hostname joinpath name netloc parent parts path port query relative_to scheme stem \
    suffix with_name with_suffix",
    // Errors, digests, versions and the results of `stat`.
    "__name__ args colno digest hexdigest lineno major minor msg pos raw_decode st_mtime st_size",
];

/// What a dotted name of the standard library is to the subset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Member {
    /// Only its members may be used.
    Module,
    /// May be used in any way.
    Harmless,
    /// May only be called: `Path.replace(a, b)` would pass for a method of text.
    PathClass,
    /// May only be called, with a path that is known.
    Lists,
    /// May only be called with the source alone, since an error quotes the file that is named.
    Parses,
    /// `sys.argv`, which may be read but not changed.
    Arguments,
}

pub(super) fn member(dotted: &str) -> Option<Member> {
    match dotted {
        "pathlib" | "urllib" => return Some(Member::Module),
        "pathlib.Path" => return Some(Member::PathClass),
        "ast.parse" => return Some(Member::Parses),
        "sys.argv" => return Some(Member::Arguments),
        "os.listdir" | "os.path.exists" | "os.path.getmtime" | "os.path.getsize"
        | "os.path.isdir" | "os.path.isfile" => return Some(Member::Lists),
        _ => {}
    }
    if MEMBERS.iter().any(|(module, _)| *module == dotted) {
        return Some(Member::Module);
    }
    let (owner, name) = dotted.rsplit_once('.')?;
    let (_, names) = MEMBERS.iter().find(|(module, _)| *module == owner)?;
    has(names, name).then_some(Member::Harmless)
}

pub(super) fn is_harmless_builtin(name: &str) -> bool {
    has(BUILTINS, name)
}

pub(super) fn is_harmless_attribute(name: &str) -> bool {
    ATTRIBUTES.iter().any(|names| has(names, name))
}

pub(super) fn is_observer(name: &str) -> bool {
    has(OBSERVERS, name)
}

/// Whether a program may give this name a meaning of its own.
pub(super) fn may_be_bound(name: &str) -> bool {
    // A `SyntaxError` that is raised quotes a line of any file that it names.
    let is_exception = [
        "Error",
        "Exception",
        "ExceptionGroup",
        "Exit",
        "Iteration",
        "Warning",
    ]
    .iter()
    .any(|ending| name.ends_with(ending));
    !name.starts_with("__") && !is_exception && !has(OTHER_BUILTINS, name) && !is_observer(name)
}
