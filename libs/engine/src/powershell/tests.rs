//! Holds the parser, the table of cmdlets and the binding of arguments to the real `pwsh`.

use super::cmdlets::{ALIASES, CMDLETS, find};
use super::syntax::ast::{Accessor, Element, Expression, Form, Part, Source, Statement};
use super::syntax::parse;
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::process::Command;

/// Gives each input to `script` as `$case`, and returns what it puts out for each. The script only
/// parses the cases and never runs them.
fn ask_pwsh(script: &str, cases: &[String]) -> Vec<Value> {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("cases.json"), json!(cases).to_string()).unwrap();
    let script = format!(
        "using namespace System.Management.Automation.Language
        $results = foreach ($case in Get-Content cases.json -Raw | ConvertFrom-Json) {{ @{{ result = $({script}) }} }}
        ConvertTo-Json @($results) -Depth 9 -Compress | Set-Content results.json"
    );
    std::fs::write(home.path().join("ask.ps1"), script).unwrap();
    let output = Command::new("pwsh")
        .args(["-NoProfile", "-NonInteractive", "-File", "ask.ps1"])
        .current_dir(home.path())
        .envs([
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ])
        .env("HOME", home.path())
        .output()
        .expect("pwsh must be on PATH");
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    let results: Vec<Value> =
        serde_json::from_slice(&std::fs::read(home.path().join("results.json")).unwrap()).unwrap();
    assert_eq!(results.len(), cases.len());
    results
        .into_iter()
        .map(|mut entry| entry["result"].take())
        .collect()
}

fn rounds() -> usize {
    std::env::var("ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap())
}

fn strings(value: &Value) -> Vec<String> {
    let all = value
        .as_array()
        .cloned()
        .unwrap_or_else(|| Vec::from_iter(Some(value.clone())));
    all.iter()
        .filter_map(|item| Some(item.as_str()?.to_owned()))
        .collect()
}

#[test]
#[ignore = "needs pwsh"]
fn the_table_has_the_parameters_and_aliases_of_the_real_cmdlets() {
    let cmdlets: Vec<_> = CMDLETS
        .iter()
        .filter(|cmdlet| cmdlet.name != "mkdir")
        .collect();
    let names: Vec<_> = cmdlets
        .iter()
        .map(|cmdlet| cmdlet.name.to_owned())
        .collect();
    let script = r#"(Get-Command $case).Parameters.Values |
        ForEach-Object { (@($_.Name) + $_.Aliases -join '|') + " $($_.SwitchParameter) $($_.IsDynamic)" }"#;
    for (cmdlet, real) in cmdlets.iter().zip(ask_pwsh(script, &names)) {
        let ours = cmdlet.parameters().map(|it| {
            format!(
                "{} {} {}",
                Vec::from_iter(it.names()).join("|"),
                it.is_switch(),
                it.is_dynamic()
            )
            .to_lowercase()
        });
        let real = strings(&real)
            .into_iter()
            .map(|parameter| parameter.to_lowercase());
        assert_eq!(
            BTreeSet::from_iter(ours),
            BTreeSet::from_iter(real),
            "{}",
            cmdlet.name
        );
    }
    let (aliases, meanings): (Vec<_>, Vec<_>) = ALIASES
        .split(' ')
        .map(|alias| alias.split_once('=').unwrap())
        .map(|(alias, name)| (alias.to_owned(), json!(name)))
        .unzip();
    assert_eq!(
        ask_pwsh(
            "(Get-Alias | Where-Object Name -eq $case).Definition",
            &aliases
        ),
        meanings
    );
}

const SCRIPTS: &[&str] = &[
    "§ @ @",
    "§ @; § @",
    "§ @ | § @ @",
    "§ @ && § @ || § @",
    "$x = § @",
    "$x = ¤; § @",
    "if (¤) { § @ } else { § @ }",
    "foreach ($i in ¤) { § @ }",
    "try { § @ } catch { § @ }",
    "¤ | % { § @ }",
    "§ @ > @",
    "§ @ 2>&1 @",
    "¤",
    "¤ -eq ¤",
    "& @ @",
    "§ @ # § @\n§ @",
    "§ <# § #> @",
    "§ @ `\n @",
    "for ($i = 0; ¤; $i++) { § @ }",
    "do { § @ } while (¤)",
];
const NAMES: &[&str] = &["a", "git", "Get-Item", "./x.ps1", "7z", "..\\y"];
const WORDS: &[&str] = &[
    "b", "b/c.d", "-n", "-n:b", "--b", "--b=c", "--", "b,c", "b, c", "1", "1.10", "-1", "*.b",
    "b#c", "b>c", "b'c d'e", "-b'c'", "b`;c", "$v/b", "b$v", "b$(§ c)", "@b/c", "{ § c }", "¤",
    "¤", "¤",
];
const VALUES: &[&str] = &[
    "'b; § c'",
    "'b''c'",
    "\"b; § c\"",
    "\"b $v `\" $(§ c)\"",
    "\"$(§ \"c\" 'd')\"",
    "$v",
    "$v.b",
    "$v[0]",
    "$v.b('c', (§ d))",
    "${v}",
    "$env:B",
    "(§ c)",
    "$(§ c; § d)",
    "@(§ c)",
    "@{ b = § c; d = 1 }",
    "@'\nb\n§ c\n'@",
    "@\"\nb $(§ c)\n\"@",
    "([int]$v + 1)",
    "([b]::c(1))",
    "(-not $v)",
    "(1..2)",
    "“b; § c”",
    "‘b’",
];
const NOISE: &str = "'\"`$@(){}[];|&<>#,.-:=!+*/\\%?1 \n\r\t‘’“”–\u{a0}\u{b}\u{85}é";

fn generate(random: &mut Rng, template: &str) -> String {
    let mut text = String::new();
    for next in template.chars() {
        let mut pick = |list: &[&'static str]| *random.choice(list).unwrap();
        match next {
            '§' => text += pick(NAMES),
            '¤' => text += &pick(VALUES).replace('§', "e"),
            '@' if SCRIPTS.contains(&template) => {
                let word = pick(WORDS);
                text += &generate(random, word);
            }
            _ => text.push(next),
        }
    }
    text
}

fn garble(random: &mut Rng, text: &str) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    for _ in 0..random.usize(..3) {
        let at = random.usize(..characters.len());
        match random.bool() {
            true if characters.len() > 1 => _ = characters.remove(at),
            _ => characters.insert(at, random.choice(Vec::from_iter(NOISE.chars())).unwrap()),
        }
    }
    characters.into_iter().collect()
}

/// Each command with its words, each redirect to a file, each call of a method and each assignment.
#[derive(Default)]
struct Outline(Vec<String>);

impl Outline {
    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Chain(first, rest) => {
                for stage in first
                    .iter()
                    .chain(rest.iter().flat_map(|(_, stages)| stages))
                {
                    for file in &stage.redirects {
                        let file = self.word(file);
                        self.0.push(format!("> {file}"));
                    }
                    match &stage.source {
                        Source::Expression(expression) => _ = self.word(expression),
                        Source::Command(command) => {
                            let mut words = vec![self.word(&command.name)];
                            words.extend(
                                command.elements.iter().map(|element| self.element(element)),
                            );
                            self.0.push(words.join("·"));
                        }
                    }
                }
            }
            Statement::Assignment { target, value, .. } => {
                self.0.push("=".to_owned());
                self.word(target);
                self.statement(value);
            }
            Statement::Branches(parts) | Statement::Try(parts) => {
                parts.iter().for_each(|part| self.block(part))
            }
            Statement::Loop(first, parts) => parts
                .iter()
                .chain([first])
                .for_each(|part| self.block(part)),
            Statement::ForEach { items, body, .. } => {
                self.statement(items);
                self.block(body);
            }
            Statement::Jump(value) => value.iter().for_each(|value| self.statement(value)),
            Statement::Function(body, _) => self.block(body),
        }
    }

    fn element(&mut self, element: &Element) -> String {
        match element {
            Element::Parameter {
                name,
                value: Some(value),
                ..
            } => format!("-{name}:{}", self.word(value)),
            Element::Parameter { name, .. } => format!("-{name}"),
            Element::EndOfParameters(_) => "--".to_owned(),
            Element::Argument(value) => self.word(value),
        }
    }

    /// The text of a literal, and `…` for any other expression.
    fn word(&mut self, expression: &Expression) -> String {
        let mut inner = Vec::new();
        match &expression.form {
            Form::Text(parts, _) => inner.extend(parts.iter().filter_map(|part| match part {
                Part::Expansion(expansion) => Some(expansion),
                Part::Literal(_) => None,
            })),
            Form::List(items) => inner.extend(items),
            Form::Group(block) | Form::Array(block) | Form::ScriptBlock(block) => self.block(block),
            Form::Table(entries) => entries.iter().for_each(|(key, value)| {
                inner.push(key);
                self.statement(value);
            }),
            Form::Cast(_, operand) | Form::Unary(operand) | Form::Step(operand) => {
                inner.push(operand)
            }
            Form::Operation(first, rest) => {
                inner.extend(rest.iter().map(|(_, operand)| operand).chain([&**first]))
            }
            Form::Access(base, accessors) => {
                inner.push(base);
                for accessor in accessors {
                    match accessor {
                        Accessor::Index(index) => inner.push(index),
                        Accessor::Member { arguments, .. } => {
                            self.0.extend(arguments.as_ref().map(|_| "()".to_owned()));
                            inner.extend(arguments.iter().flatten());
                        }
                    }
                }
            }
            Form::Number | Form::Variable(_) | Form::Splat(_) | Form::Type(_) => {}
        }
        inner.into_iter().for_each(|inner| _ = self.word(inner));
        expression.literal().unwrap_or("…").to_owned()
    }
}

const REAL_OUTLINE: &str = r#"
    function Word($it) {
        if ($it -is [CommandParameterAst]) { '-' + $it.ParameterName + $(if ($it.Argument) { ':' + (Word $it.Argument) }) }
        elseif ($it -is [StringConstantExpressionAst]) { $it.Value }
        elseif ($it -is [ConstantExpressionAst]) { $it.Extent.Text }
        elseif ($it -is [ExpandableStringExpressionAst] -and -not $it.NestedExpressions) { $it.Value }
        else { [string][char]0x2026 }
    }
    $errors = $null
    $tree = [Parser]::ParseInput($case, [ref]$null, [ref]$errors)
    if ($errors) { $false } else {
        foreach ($node in $tree.FindAll({ $true }, $true)) {
            if ($node -is [CommandAst]) { @(foreach ($it in $node.CommandElements) { Word $it }) -join [char]0xb7 }
            elseif ($node -is [FileRedirectionAst]) { '> ' + (Word $node.Location) }
            elseif ($node -is [InvokeMemberExpressionAst]) { '()' }
            elseif ($node -is [AssignmentStatementAst]) { '=' }
        }
    }"#;

/// A text that PowerShell rejects runs nothing, so accepting a few of those does no harm.
#[test]
#[ignore = "needs pwsh"]
fn what_is_parsed_has_the_commands_and_words_that_pwsh_finds() {
    let mut random = Rng::with_seed(1);
    let texts = std::iter::repeat_with(|| {
        let template = *random.choice(SCRIPTS).unwrap();
        let text = generate(&mut random, template);
        garble(&mut random, &text)
    });
    let is_parsed = |text: &String| parse(text, 0, None).is_ok();
    let pairs = NOISE
        .chars()
        .flat_map(|first| NOISE.chars().map(move |second| format!("{first}{second}")));
    let words = pairs.flat_map(|pair| {
        [
            "a {}b", "a {}$(b)", "a {}b'c'", "a -b{}c", "a b{}c", "a $b{}c", "a 1{}b",
        ]
        .map(|shape| shape.replace("{}", &pair))
    });
    let texts: Vec<_> = texts
        .filter(is_parsed)
        .take(rounds())
        .chain(words.filter(is_parsed))
        .collect();
    let (mut wrong, mut rejected) = (Vec::new(), 0);
    for (text, real) in texts.iter().zip(ask_pwsh(REAL_OUTLINE, &texts)) {
        let (mut ours, mut theirs) = (Outline::default(), strings(&real));
        ours.block(&parse(text, 0, None).unwrap());
        ours.0.sort();
        theirs.sort();
        if real == false {
            rejected += 1;
        } else if ours.0 != theirs {
            wrong.push(format!("{text:?}\n  ours {:?}\n  real {theirs:?}", ours.0));
        }
    }
    assert!(
        wrong.is_empty(),
        "{} differ:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
    assert!(rejected * 50 < texts.len(), "pwsh rejects {rejected}");
}

const REAL_BINDING: &str = r#"
    $command = [Parser]::ParseInput($case, [ref]$null, [ref]$null).Find({ $args[0] -is [CommandAst] }, $true)
    $binding = try { [StaticParameterBinder]::BindCommand($command, $true) } catch { }
    if (-not $binding -or $binding.BindingExceptions.Count) { $false } else {
        foreach ($it in $binding.BoundParameters.GetEnumerator()) {
            $it.Key + '=' + $(if ($it.Value.Value -is [StringConstantExpressionAst]) { $it.Value.Value.Value })
        }
    }"#;

/// PowerShell cannot bind dynamic parameters without running the command, so those are left to the
/// test that runs commands.
#[test]
#[ignore = "needs pwsh"]
fn arguments_go_to_the_parameters_that_pwsh_gives_them_to() {
    let names = "Add-Content Copy-Item Export-Csv Get-ChildItem Get-Content Get-Item Move-Item New-Item Out-File \
        Remove-Item Rename-Item Select-String Set-Content Set-Location Tee-Object Test-Path";
    let mut random = Rng::with_seed(2);
    let (mut texts, mut bindings) = (Vec::new(), Vec::new());
    while texts.len() < rounds() {
        let cmdlet = find(
            random.choice(Vec::from_iter(names.split(' '))).unwrap(),
            false,
        )
        .unwrap();
        let spellings: Vec<_> = cmdlet
            .parameters()
            .flat_map(|parameter| parameter.names())
            .collect();
        let mut text = cmdlet.name.to_owned();
        for position in 0..random.usize(1..6) {
            let name = random.choice(&spellings).unwrap();
            let prefix: String = name.chars().take(random.usize(1..=name.len())).collect();
            text += &if random.bool() {
                format!(" -{prefix}")
            } else {
                format!(" v{position}")
            };
        }
        let block = parse(&text, 0, None).unwrap();
        let [Statement::Chain(stages, _)] = block.as_slice() else {
            panic!("{text}")
        };
        let Source::Command(command) = &stages[0].source else {
            panic!("{text}")
        };
        let binding = cmdlet.bind(&command.elements);
        let is_dynamic = |name: &str| {
            cmdlet
                .parameters()
                .any(|it| it.name() == name && it.is_dynamic())
        };
        if binding.unbound.is_empty() && !binding.bound.iter().any(|(name, _)| is_dynamic(name)) {
            let shown = |(name, value): &(&str, Option<&Expression>)| {
                format!(
                    "{name}={}",
                    value.and_then(Expression::literal).unwrap_or_default()
                )
            };
            bindings.push(BTreeSet::from_iter(binding.bound.iter().map(shown)));
            texts.push(text);
        }
    }
    let results = texts
        .iter()
        .zip(bindings)
        .zip(ask_pwsh(REAL_BINDING, &texts));
    let bound: Vec<_> = results.filter(|(_, real)| *real != false).collect();
    assert!(
        bound.len() * 2 > texts.len(),
        "pwsh binds only {}",
        bound.len()
    );
    for ((text, ours), real) in bound {
        assert_eq!(ours, BTreeSet::from_iter(strings(&real)), "{text}");
    }
}
