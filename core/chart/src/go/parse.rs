//! Tokens to templates.

use std::rc::Rc;

use super::lex::{Failure, Sort, Token, tokens};
use super::syntax::{Branch, Node, Operand, Pipeline, Template, Term};
use super::value::Value;
use super::{Position, functions, literal};

const DEEPEST_NESTING: usize = 100;

type Definitions = Vec<(Rc<str>, Template)>;

/// The text's own template, and those that it defines.
pub fn parse(file: &Rc<str>, source: &str) -> Result<(Template, Definitions), Failure> {
    let (tokens, variables) = (tokens(source)?, vec!["$"]);
    let mut parser = Parser { file, tokens, next: 0, variables, defined: Vec::new(), depth: 0, in_range: false };
    match parser.body()? {
        (body, Token { sort: Sort::End, .. }) => Ok((Template { file: file.clone(), body }, parser.defined)),
        (_, stray) => Err((stray.at, format!("this `{}` closes nothing", stray.text))),
    }
}

struct Parser<'a> {
    file: &'a Rc<str>,
    tokens: Vec<Token<'a>>,
    next: usize,
    variables: Vec<&'a str>,
    defined: Definitions,
    depth: usize,
    in_range: bool,
}

impl<'a> Parser<'a> {
    fn ahead(&self, by: usize) -> Token<'a> {
        self.tokens[(self.next + by).min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.ahead(0);
        self.next += 1;
        token
    }

    fn take_if(&mut self, sort: Sort, text: &str) -> bool {
        let is_there = self.ahead(0).sort == sort && self.ahead(0).text == text;
        self.next += usize::from(is_there);
        is_there
    }

    fn close(&mut self) -> Result<(), Failure> {
        let token = self.take();
        if token.sort == Sort::Close { Ok(()) } else { Err(unexpected(token)) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        if self.depth == DEEPEST_NESTING {
            return Err((self.ahead(0).at, format!("the template is nested more than {DEEPEST_NESTING} deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// The nodes up to an `end`, an `else` or the end of the text, and that token.
    fn body(&mut self) -> Result<(Vec<Node>, Token<'a>), Failure> {
        let mut nodes = Vec::new();
        loop {
            let token = self.take();
            match token.sort {
                Sort::Text => nodes.push(Node::Text(token.text.into(), token.at)),
                Sort::End => return Ok((nodes, token)),
                _ if ["end", "else"].contains(&self.ahead(0).text) => return Ok((nodes, self.take())),
                _ => nodes.extend(self.action()?),
            }
        }
    }

    fn action(&mut self) -> Result<Option<Node>, Failure> {
        let word = self.take();
        Ok(Some(match word.text {
            "if" | "with" | "range" => self.nested(|it| it.branch(word))?,
            "break" | "continue" if !self.in_range => {
                return Err((word.at, format!("`{}` is outside a range", word.text)));
            }
            "break" => self.close().map(|()| Node::Break)?,
            "continue" => self.close().map(|()| Node::Continue)?,
            "define" if self.depth > 0 => return Err((word.at, "`define` must be at the top level".to_owned())),
            "define" => {
                let name = self.name()?;
                return self.close().and_then(|()| self.define(name, word)).map(|()| None);
            }
            "template" | "block" => {
                let name = self.name()?;
                let has_argument = word.text == "block" || !self.take_if(Sort::Close, "}}");
                let pipeline = has_argument.then(|| self.pipeline("}}", 1)).transpose()?;
                if word.text == "block" {
                    self.define(name.clone(), word)?;
                }
                Node::Template(name, pipeline, word.at)
            }
            _ => {
                self.next -= 1;
                Node::Action(self.pipeline("}}", 1)?)
            }
        }))
    }

    fn name(&mut self) -> Result<Rc<str>, Failure> {
        let token = self.take();
        match (token.sort == Sort::Quoted).then(|| literal::quoted(token.text)).flatten() {
            Some(Value::Text(name)) => Ok(name),
            _ => Err((token.at, "expected a template's name, in quotes".to_owned())),
        }
    }

    fn define(&mut self, name: Rc<str>, word: Token) -> Result<(), Failure> {
        let outer = (std::mem::replace(&mut self.variables, vec!["$"]), std::mem::take(&mut self.in_range));
        let template = Template { file: self.file.clone(), body: self.nested(|it| it.up_to_end(word))? };
        (self.variables, self.in_range) = outer;
        if !template.is_empty() && self.defined.iter().any(|(other, it)| *other == name && !it.is_empty()) {
            return Err((word.at, format!("the template {name:?} is defined twice in this file")));
        }
        self.defined.push((name, template));
        Ok(())
    }

    fn up_to_end(&mut self, word: Token) -> Result<Vec<Node>, Failure> {
        let (body, last) = self.body()?;
        self.end(word, last).map(|()| body)
    }

    fn end(&mut self, word: Token, last: Token) -> Result<(), Failure> {
        match last.text {
            "end" => self.close(),
            "else" => Err(unexpected(last)),
            _ => Err((word.at, format!("this `{}` has no `end`", word.text))),
        }
    }

    fn branch(&mut self, word: Token<'a>) -> Result<Node, Failure> {
        let (known, is_range, was_in_range) = (self.variables.len(), word.text == "range", self.in_range);
        let pipeline = self.pipeline("}}", if is_range { 2 } else { 1 })?;
        self.in_range |= is_range;
        let (body, last) = self.body()?;
        self.in_range = was_in_range;
        let otherwise = match last.text {
            // The chain shares one `end`.
            "else" if !is_range && self.take_if(Sort::Word, word.text) => vec![self.nested(|it| it.branch(word))?],
            "else" => self.close().and_then(|()| self.up_to_end(word))?,
            _ => self.end(word, last).map(|()| Vec::new())?,
        };
        self.variables.truncate(known);
        let branch = Branch { pipeline, body, otherwise };
        Ok(match word.text {
            "if" => Node::If(branch),
            "with" => Node::With(branch),
            _ => Node::Range(branch),
        })
    }

    fn pipeline(&mut self, end: &str, most_variables: usize) -> Result<Pipeline, Failure> {
        let at = self.ahead(0).at;
        let declares = |count: &usize| {
            (0..*count).all(|index| self.ahead(2 * index).sort == Sort::Variable)
                && (*count == 1 || self.ahead(1).text == ",")
                && [":=", "="].contains(&self.ahead(2 * count - 1).text)
        };
        let count = (1..=most_variables).find(declares).unwrap_or_default();
        let names: Vec<&str> = (0..count).map(|index| self.ahead(2 * index).text).collect();
        let assigns = count > 0 && self.ahead(2 * count - 1).text == "=";
        self.next += 2 * count;
        self.variables.extend(&names);

        let mut commands = Vec::new();
        while commands.is_empty() || self.take_if(Sort::Mark, "|") && self.ahead(0).text != end {
            commands.push(self.command(commands.is_empty())?);
        }
        let last = self.take();
        if last.text != end {
            return Err(if end == ")" { (at, "a `(` is not closed".to_owned()) } else { unexpected(last) });
        }
        Ok(Pipeline { variables: names.into_iter().map(Rc::from).collect(), assigns, commands, at })
    }

    fn command(&mut self, is_first: bool) -> Result<Vec<Operand>, Failure> {
        let mut operands = vec![self.operand()?];
        while !["|", ")", "}}"].contains(&self.ahead(0).text) {
            if self.ahead(0).is_joined {
                return Err(unexpected(self.ahead(0)));
            }
            operands.push(self.operand()?);
        }
        match &operands[0] {
            Operand { term: Term::Literal(_) | Term::Dot, fields, at } if !is_first && fields.is_empty() => {
                Err((*at, "only a function can follow `|`".to_owned()))
            }
            _ => Ok(operands),
        }
    }

    fn operand(&mut self) -> Result<Operand, Failure> {
        let token = self.take();
        let bad = |what: &str| (token.at, format!("{what} `{}`", token.text));
        let term = match (token.sort, token.text) {
            (Sort::Dot | Sort::Field, _) => Term::Dot,
            (Sort::Variable, name) if self.variables.contains(&name) => Term::Variable(name.into()),
            (Sort::Variable, _) => return Err(bad("undefined variable")),
            (Sort::Number, text) => Term::Literal(literal::number(text).ok_or_else(|| bad("bad number"))?),
            (Sort::Quoted, text) => Term::Literal(literal::quoted(text).ok_or_else(|| bad("bad escape in"))?),
            (Sort::Word, "true" | "false") => Term::Literal((token.text == "true").into()),
            (Sort::Word, "nil") => Term::Literal(Value::Absent),
            (Sort::Word, name) => Term::Function(functions::named(name).ok_or_else(|| bad("unknown function"))?),
            (Sort::Mark, "(") => Term::Pipeline(self.nested(|it| it.pipeline(")", 1))?),
            _ => return Err(unexpected(token)),
        };
        let mut fields = Vec::from_iter((token.sort == Sort::Field).then(|| token.text[1..].into()));
        while self.ahead(0).sort == Sort::Field && self.ahead(0).is_joined {
            if token.sort == Sort::Dot || matches!(term, Term::Literal(_)) {
                return Err(unexpected(self.ahead(0)));
            }
            fields.push(self.take().text[1..].into());
        }
        Ok(Operand { term, fields, at: token.at })
    }
}

fn unexpected(token: Token) -> (Position, String) {
    (token.at, format!("unexpected `{}`", token.text))
}
