//! Tokens to templates.

use std::borrow::Cow;
use std::rc::Rc;

use super::functions;
use super::lex::{Kind, Token, tokens};
use super::literal::{Number, unquote};
use super::string::{Text, is_stray, runes};
use super::syntax::{Branch, Node, Operand, Pipeline, Term, Tree};
use super::value::Value;
use crate::error::SyntaxError;

const MAX_DEPTH: usize = 100;

type Definitions = Vec<(Text, Tree)>;
type Result<T> = std::result::Result<T, SyntaxError>;

/// The text's own template, and those that it defines.
pub fn parse(file: &Rc<str>, source: &[u8]) -> Result<(Tree, Definitions)> {
    let readable = with_stand_ins(source);
    let (tokens, variables) = (tokens(&readable)?, vec!["$"]);
    let mut parser =
        Parser { file, source, tokens, next: 0, variables, defined: Vec::new(), depth: 0, in_range: false };
    match parser.body()? {
        (body, Token { kind: Kind::End, .. }) => Ok((Tree { file: file.clone(), body }, parser.defined)),
        (_, stray) => Err((stray.at, format!("this `{}` closes nothing", stray.text))),
    }
}

/// A text as long as the source, in which each byte that is not UTF-8 is a character that means nothing.
fn with_stand_ins(source: &[u8]) -> Cow<'_, str> {
    let replace = |_| runes(source).map(|rune| if is_stray(rune) { '?' } else { rune.0 }).collect();
    str::from_utf8(source).map_or_else(replace, Cow::Borrowed)
}

struct Parser<'a> {
    source: &'a [u8],
    file: &'a Rc<str>,
    tokens: Vec<Token<'a>>,
    next: usize,
    variables: Vec<&'a str>,
    defined: Definitions,
    depth: usize,
    in_range: bool,
}

impl<'a> Parser<'a> {
    fn peek(&self, by: usize) -> Token<'a> {
        self.tokens[(self.next + by).min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next += 1;
        token
    }

    fn bytes(&self, token: Token) -> &'a [u8] {
        &self.source[token.offset..token.offset + token.text.len()]
    }

    fn take_if(&mut self, kind: Kind, text: &str) -> bool {
        let is_there = self.peek(0).kind == kind && self.peek(0).text == text;
        self.next += usize::from(is_there);
        is_there
    }

    fn close(&mut self) -> Result<()> {
        let token = self.take();
        if token.kind == Kind::Close { Ok(()) } else { Err(unexpected(token)) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err((self.peek(0).at, format!("the template is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// The nodes up to an `end`, an `else` or the end of the text, and that token.
    fn body(&mut self) -> Result<(Vec<Node>, Token<'a>)> {
        let mut nodes = Vec::new();
        loop {
            let token = self.take();
            match token.kind {
                Kind::Text => nodes.push(Node::Text(self.bytes(token).into(), token.at)),
                Kind::End => return Ok((nodes, token)),
                _ if ["end", "else"].contains(&self.peek(0).text) => return Ok((nodes, self.take())),
                _ => nodes.extend(self.action()?),
            }
        }
    }

    fn action(&mut self) -> Result<Option<Node>> {
        let word = self.take();
        Ok(Some(match word.text {
            "if" | "with" | "range" => self.nested(|parser| parser.branch(word))?,
            "break" | "continue" => {
                if !self.in_range {
                    return Err((word.at, format!("`{}` is outside a range", word.text)));
                }
                self.close()?;
                if word.text == "break" { Node::Break } else { Node::Continue }
            }
            "define" if self.depth > 0 => return Err((word.at, "`define` must be at the top level".to_owned())),
            "define" => {
                let name = self.name()?;
                self.close()?;
                self.define(name, word)?;
                return Ok(None);
            }
            "template" => {
                let name = self.name()?;
                let pipeline = if self.take_if(Kind::Close, "}}") { None } else { Some(self.pipeline("}}", 1)?) };
                Node::Template(name, pipeline, word.at)
            }
            "block" => {
                let (name, pipeline) = (self.name()?, self.pipeline("}}", 1)?);
                self.define(name.clone(), word)?;
                Node::Template(name, Some(pipeline), word.at)
            }
            _ => {
                self.next -= 1;
                Node::Action(self.pipeline("}}", 1)?)
            }
        }))
    }

    fn name(&mut self) -> Result<Text> {
        let token = self.take();
        match token.kind {
            Kind::Quoted
                if !token.text.starts_with('\'')
                    && let Some(name) = unquote(self.bytes(token)) =>
            {
                Ok(name.into())
            }
            _ => Err((token.at, "expected a template's name, in quotes".to_owned())),
        }
    }

    fn define(&mut self, name: Text, word: Token) -> Result<()> {
        let outer = (std::mem::replace(&mut self.variables, vec!["$"]), std::mem::take(&mut self.in_range));
        let template = Tree { file: self.file.clone(), body: self.nested(|parser| parser.up_to_end(word))? };
        (self.variables, self.in_range) = outer;
        if !template.is_empty() && self.defined.iter().any(|(other, tree)| *other == name && !tree.is_empty()) {
            let name = String::from_utf8_lossy(&name);
            return Err((word.at, format!("the template {name:?} is defined twice in this file")));
        }
        self.defined.push((name, template));
        Ok(())
    }

    fn up_to_end(&mut self, word: Token) -> Result<Vec<Node>> {
        let (body, last) = self.body()?;
        self.end(word, last).map(|()| body)
    }

    fn end(&mut self, word: Token, last: Token) -> Result<()> {
        match last.text {
            "end" => self.close(),
            "else" => Err(unexpected(last)),
            _ => Err((word.at, format!("this `{}` has no `end`", word.text))),
        }
    }

    fn branch(&mut self, word: Token<'a>) -> Result<Node> {
        let (known, is_range, was_in_range) = (self.variables.len(), word.text == "range", self.in_range);
        let pipeline = self.pipeline("}}", if is_range { 2 } else { 1 })?;
        self.in_range |= is_range;
        let (body, last) = self.body()?;
        self.in_range = was_in_range;
        let otherwise = if last.text != "else" {
            self.end(word, last)?;
            Vec::new()
        } else if !is_range && self.take_if(Kind::Word, word.text) {
            // The chain shares one `end`.
            vec![self.nested(|parser| parser.branch(word))?]
        } else {
            self.close()?;
            self.up_to_end(word)?
        };
        self.variables.truncate(known);
        let branch = Branch { pipeline, body, otherwise };
        Ok(match word.text {
            "if" => Node::If(branch),
            "with" => Node::With(branch),
            _ => Node::Range(branch),
        })
    }

    fn pipeline(&mut self, end: &str, max_variables: usize) -> Result<Pipeline> {
        let at = self.peek(0).at;
        let declares = |count: &usize| {
            (0..*count).all(|index| self.peek(2 * index).kind == Kind::Variable)
                && (*count == 1 || self.peek(1).text == ",")
                && [":=", "="].contains(&self.peek(2 * count - 1).text)
        };
        let count = (1..=max_variables).find(declares).unwrap_or_default();
        let names: Vec<&str> = (0..count).map(|index| self.peek(2 * index).text).collect();
        let assigns = count > 0 && self.peek(2 * count - 1).text == "=";
        self.next += 2 * count;
        self.variables.extend(&names);

        let mut commands = Vec::new();
        while commands.is_empty() || self.take_if(Kind::Punctuation, "|") && self.peek(0).text != end {
            commands.push(self.command(commands.is_empty())?);
        }
        let last = self.take();
        if last.text != end {
            return Err(if end == ")" { (at, "a `(` is not closed".to_owned()) } else { unexpected(last) });
        }
        Ok(Pipeline { variables: names.into_iter().map(Rc::from).collect(), assigns, commands, at })
    }

    fn command(&mut self, is_first: bool) -> Result<Operand> {
        let mut command = self.operand()?;
        while !["|", ")", "}}"].contains(&self.peek(0).text) {
            if self.peek(0).is_joined {
                return Err(unexpected(self.peek(0)));
            }
            command.arguments.push(self.operand()?);
        }
        if !is_first
            && command.fields.is_empty()
            && matches!(command.term, Term::Literal(_) | Term::Number(_) | Term::Dot)
        {
            return Err((command.at, "only a function can follow `|`".to_owned()));
        }
        Ok(command)
    }

    fn operand(&mut self) -> Result<Operand> {
        let token = self.take();
        let bad = |what: &str| (token.at, format!("{what} `{}`", token.text));
        let term = match (token.kind, token.text) {
            (Kind::Dot | Kind::Field, _) => Term::Dot,
            (Kind::Variable, name) if self.variables.contains(&name) => Term::Variable(name.into()),
            (Kind::Variable, _) => return Err(bad("undefined variable")),
            (Kind::Number, text) => Term::Number(Number::parse(text).ok_or_else(|| bad("bad number"))?.into()),
            (Kind::Quoted, text) if text.starts_with('\'') => {
                Term::Number(Number::character(self.bytes(token)).ok_or_else(|| bad("bad character"))?.into())
            }
            (Kind::Quoted, _) => Term::Literal(unquote(self.bytes(token)).ok_or_else(|| bad("bad escape in"))?.into()),
            (Kind::Word, "true" | "false") => Term::Literal((token.text == "true").into()),
            (Kind::Word, "nil") => Term::Literal(Value::Absent),
            (Kind::Word, name) => Term::Function(functions::named(name).ok_or_else(|| bad("unknown function"))?),
            (Kind::Punctuation, "(") => Term::Pipeline(self.nested(|parser| parser.pipeline(")", 1))?),
            _ => return Err(unexpected(token)),
        };
        let mut fields = if token.kind == Kind::Field { vec![token.text[1..].into()] } else { Vec::new() };
        while self.peek(0).kind == Kind::Field && self.peek(0).is_joined {
            if token.kind == Kind::Dot || matches!(term, Term::Literal(_) | Term::Number(_)) {
                return Err(unexpected(self.peek(0)));
            }
            fields.push(self.take().text[1..].into());
        }
        Ok(Operand { term, fields, arguments: Vec::new(), at: token.at })
    }
}

fn unexpected(token: Token) -> SyntaxError {
    (token.at, format!("unexpected `{}`", token.text))
}
