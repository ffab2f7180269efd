//! `ptx_asm!`, which declares and calls a foreign function whose symbol is a catalog row, in YAML.
use crate::tokens::{Error, Result, code, fresh_name, group_in, split_list, stream, string_value, word};
use proc_macro::{Delimiter, TokenStream, TokenTree};

#[derive(PartialEq)]
enum Role {
    Output,
    Update,
    Input,
    Constant,
}

struct Operand {
    role: Role,
    /// The Rust type that the row takes or gives.
    register: &'static str,
    expression: TokenStream,
}

#[derive(Default)]
struct Assembly {
    template: String,
    operands: Vec<Operand>,
    clobbers_memory: bool,
    is_register_only: bool,
    may_diverge: bool,
}

const TEXT: &str = "*const u8";

fn read_operand(direction: &str, constraint: &[TokenTree], expression: &[TokenTree]) -> Result<Operand> {
    let (role, prefix) = match direction {
        "out" => (Role::Output, "="),
        "inout" => (Role::Update, "+"),
        _ => (Role::Input, ""),
    };
    let spelling = string_value(constraint).unwrap_or_default();
    let (role, register) = match spelling.strip_prefix(prefix) {
        Some("h") => (role, "u16"),
        Some("r") => (role, "u32"),
        Some("l") => (role, "u64"),
        Some("q") => (role, "u128"),
        Some("f") => (role, "f32"),
        Some("d") => (role, "f64"),
        Some("n") if role == Role::Input => (Role::Constant, "i64"),
        Some("C") if role == Role::Input => (Role::Constant, TEXT),
        _ => {
            let letters = if role == Role::Input { "h, r, l, q, f, d, n or C" } else { "h, r, l, q, f or d" };
            return Err(Error::at(constraint, format!("expected a constraint such as \"{prefix}r\", with {letters}")));
        }
    };
    Ok(Operand { role, register, expression: stream(expression) })
}

impl Assembly {
    fn read_item(&mut self, item: &[TokenTree]) -> Result<()> {
        if let Some(line) = string_value(item) {
            self.template += &(line + "\n");
            return Ok(());
        }
        let unknown =
            || Error::at(item, "expected a string, `in(..)`, `out(..)`, `inout(..)`, `clobber(..)` or `options(..)`");
        let list = item.get(1).and_then(|list| group_in(list, Delimiter::Parenthesis)).ok_or_else(unknown)?;
        let inside = Vec::from_iter(list.stream());
        match &*word(&item[0]) {
            direction @ ("in" | "out" | "inout") if item.len() > 2 => {
                self.operands.push(read_operand(direction, &inside, &item[2..])?);
            }
            "clobber" if string_value(&inside).as_deref() == Some("memory") => self.clobbers_memory = true,
            "clobber" => return Err(Error::at(item, "only \"memory\" can be clobbered")),
            "options" => {
                for option in split_list(list.stream()) {
                    match &*word(&option[0]) {
                        "register_only" => self.is_register_only = true,
                        "may_diverge" => self.may_diverge = true,
                        _ => return Err(Error::at(&option, "the options are `register_only` and `may_diverge`")),
                    }
                }
            }
            _ => return Err(unknown()),
        }
        Ok(())
    }

    /// The operands that the row returns, in its order.
    fn results(&self) -> Vec<usize> {
        let with_role = |role: Role| (0..self.operands.len()).filter(move |&i| self.operands[i].role == role);
        with_role(Role::Output).chain(with_role(Role::Update)).collect()
    }

    fn placeholder(&self, number: usize) -> Option<String> {
        let results = self.results();
        Some(match self.operands.get(number)?.role {
            Role::Output if results.len() == 1 => "{result}".to_owned(),
            Role::Output => format!("{{result{}}}", results.iter().position(|&result| result == number)?),
            _ => format!("{{operand{number}}}"),
        })
    }

    /// The template on one line, in the catalog's notation.
    fn row_template(&self, literal: &[TokenTree]) -> Result<String> {
        let lines: Vec<&str> = self.template.lines().map(|line| line.split("//").next().unwrap_or("").trim()).collect();
        let text = lines.join(" ").replace('{', "{ ").replace('\t', " ");
        let mut template = String::new();
        let mut rest = &*text;
        while let Some((plain, after)) = rest.split_once('%') {
            template += plain;
            rest = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
            let number = &after[..after.len() - rest.len()];
            if number.is_empty() {
                template += "%";
                rest = rest.strip_prefix('%').unwrap_or(rest);
            } else {
                let missing = || Error::at(literal, format!("no operand was given for `%{number}`"));
                template += &number.parse().ok().and_then(|number| self.placeholder(number)).ok_or_else(missing)?;
            }
        }
        Ok(template + rest)
    }

    fn effects(&self) -> Result<&'static str> {
        match (self.is_register_only, self.may_diverge, self.clobbers_memory) {
            (false, false, _) => Ok("reads, writes, volatile, convergent"),
            (true, false, false) => Ok("convergent"),
            (true, true, false) => Ok(""),
            (true, _, true) => Err(Error::at(&[], "code that is `register_only` cannot clobber memory")),
            (false, true, _) => Err(Error::at(&[], "`may_diverge` goes with `register_only`")),
        }
    }

    /// The parameters and result: as the row spells them, or as Rust does.
    fn signature(&self, is_for_row: bool) -> String {
        let mut parameters = Vec::new();
        for (i, operand) in self.operands.iter().enumerate() {
            let mode = match operand.role {
                Role::Output => continue,
                Role::Update if is_for_row => "mut ",
                Role::Constant if is_for_row => "const ",
                _ => "",
            };
            parameters.push(format!("{mode}operand{i}: {}", operand.register));
        }
        let results: String = self.results().iter().map(|&i| format!("{},", self.operands[i].register)).collect();
        format!("({}) -> ({results})", parameters.join(", "))
    }
}

pub fn expand(input: TokenStream) -> Result {
    let items = split_list(input);
    let literal = items.first().filter(|first| string_value(first).is_some());
    let literal = literal.ok_or_else(|| Error::at(&[], "expected PTX in a string literal"))?;
    let mut assembly = Assembly::default();
    items.iter().try_for_each(|item| assembly.read_item(item))?;
    let row = format!(
        "{{name: ptx_asm, signature: '{}', ptx: '{}', effects: [{}]}}",
        assembly.signature(true),
        assembly.row_template(literal)?.replace('\'', "''"),
        assembly.effects()?,
    );
    let (mut before, mut arguments, mut after) = (String::new(), String::new(), String::new());
    for (i, operand) in assembly.operands.iter().enumerate() {
        let convert = format!("::cuda_device::register::Operand::<{}>", operand.register);
        match operand.role {
            Role::Constant if operand.register == TEXT => arguments += &format!("const {{ (${i}).as_ptr() }},"),
            Role::Constant => arguments += &format!("const {{ (${i}) as i64 }},"),
            Role::Input => arguments += &format!("{convert}::into_register(${i}),"),
            Role::Output => after += &format!("${i} = {convert}::from_register(__result{i});"),
            Role::Update => {
                before += &format!("let __place{i} = &raw mut ${i};");
                arguments += &format!("{convert}::into_register(*__place{i}),");
                after += &format!("*__place{i} = {convert}::from_register(__result{i});");
            }
        }
    }
    let results: String = assembly.results().iter().map(|i| format!("__result{i},")).collect();
    let (name, signature) = (fresh_name("ptx"), assembly.signature(false));
    let source = format!(
        "{{
            unsafe extern \"Rust\" {{ #[link_name = {row:?}] fn {name}{signature}; }}
            {before}
            #[allow(unused_parens)]
            let ({results}) = {name}({arguments});
            {after}
        }}"
    );
    Ok(code(&source, &Vec::from_iter(assembly.operands.into_iter().map(|operand| operand.expression))))
}
