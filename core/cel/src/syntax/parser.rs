//! Tokens into a tree.

use super::lexer::{Lexer, Token};
use super::{Element, Node, OPERATORS, Syntax};
use crate::error::Mistake;
use crate::value::Value;

/// Both are Kubernetes' limits.
const MOST_CHARACTERS: usize = 100_000;
const MOST_LEVELS: usize = 250;

type Parsed<T = Node> = Result<T, Mistake>;

pub(crate) fn parse(text: &str) -> Parsed {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        return Err(Mistake::new(0, format!("it is longer than {MOST_CHARACTERS} characters")));
    }
    let mut parser = Parser { lexer: Lexer::new(text), at: 0, token: Token::End, depth: 0 };
    parser.advance()?;
    let tree = parser.expression()?;
    if matches!(parser.token, Token::End) { Ok(tree) } else { Err(parser.expected("an operator")) }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    /// Where `token`, the next one, starts.
    at: usize,
    token: Token<'a>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Parsed<()> {
        (self.at, self.token) = self.lexer.next()?;
        Ok(())
    }

    fn is_at(&self, symbol: &str) -> bool {
        matches!(self.token, Token::Symbol(next) if next == symbol)
    }

    fn eat(&mut self, symbol: &str) -> Parsed<bool> {
        let is_there = self.is_at(symbol);
        if is_there {
            self.advance()?;
        }
        Ok(is_there)
    }

    fn require(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol)? { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> Mistake {
        Mistake::new(self.at, format!("expected {what}"))
    }

    fn expression(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MOST_LEVELS {
            return Err(too_deep(self.at));
        }
        let first = self.binary(1)?;
        let tree = self.logic(first).and_then(|condition| self.conditional(condition));
        self.depth -= 1;
        tree
    }

    fn conditional(&mut self, condition: Node) -> Parsed {
        let at = self.at;
        if !self.eat("?")? {
            return Ok(condition);
        }
        let then = self.expression()?;
        self.require(":")?;
        node(at, Syntax::Conditional(Box::new([condition, then, self.expression()?])))
    }

    /// Any `&&` and `||` that follow an operand.
    fn logic(&mut self, first: Node) -> Parsed {
        let (mut alternatives, mut conjuncts) = (Vec::new(), vec![first]);
        loop {
            if self.eat("||")? {
                alternatives.push(joined(false, std::mem::take(&mut conjuncts))?);
            } else if !self.eat("&&")? {
                alternatives.push(joined(false, conjuncts)?);
                return joined(true, alternatives);
            }
            conjuncts.push(self.binary(1)?);
        }
    }

    fn binary(&mut self, least_precedence: u8) -> Parsed {
        let mut left = self.unary()?;
        while let Some(&(operator, _, precedence)) = OPERATORS.iter().find(|(_, symbol, _)| self.is_at(symbol))
            && precedence >= least_precedence
        {
            let at = self.at;
            self.advance()?;
            left = node(at, Syntax::Binary(operator, Box::new([left, self.binary(precedence + 1)?])))?;
        }
        Ok(left)
    }

    /// Two of the same sign cancel out.
    fn unary(&mut self) -> Parsed {
        let (at, is_not) = (self.at, self.is_at("!"));
        let mut is_odd = false;
        while self.eat(if is_not { "!" } else { "-" })? {
            is_odd = !is_odd;
        }
        let is_sign = is_odd && !is_not && matches!(self.token, Token::Integer(_));
        let operand = self.primary(is_sign)?;
        let operand = self.suffixes(operand)?;
        if !is_odd || is_sign {
            return Ok(operand);
        }
        node(at, if is_not { Syntax::Not(operand.into()) } else { Syntax::Negate(operand.into()) })
    }

    /// Any fields, methods and indices that follow an operand.
    fn suffixes(&mut self, mut operand: Node) -> Parsed {
        loop {
            if self.eat(".")? {
                operand = self.member(operand.into())?;
            } else if self.eat("[")? {
                let Element { value: index, is_optional } = self.element()?;
                self.require("]")?;
                operand = node(index.at, Syntax::Index { operand: operand.into(), index: index.into(), is_optional })?;
            } else {
                return Ok(operand);
            }
        }
    }

    fn member(&mut self, operand: Box<Node>) -> Parsed {
        let (is_optional, at) = (self.eat("?")?, self.at);
        let (Token::Word(name) | Token::Quoted(name)) = self.token else { return Err(self.expected("a name")) };
        self.advance()?;
        if is_optional || !self.eat("(")? {
            return node(at, Syntax::Select { operand, field: name.to_owned(), is_optional });
        }
        let arguments = self.separated(")", Parser::expression)?;
        node(at, Syntax::Call { target: Some(operand), name: name.to_owned(), arguments })
    }

    fn primary(&mut self, is_negative: bool) -> Parsed {
        let at = self.at;
        let syntax = if self.eat("(")? {
            let inner = self.expression()?;
            return self.require(")").map(|()| inner);
        } else if self.eat("[")? {
            Syntax::List(self.separated("]", Parser::element)?)
        } else if self.eat("{")? {
            Syntax::Map(self.separated("}", Parser::entry)?)
        } else if matches!(self.token, Token::Word(_) | Token::Symbol(".")) {
            self.name_or_call()?
        } else {
            Syntax::Literal(self.literal(is_negative)?)
        };
        node(at, syntax)
    }

    fn literal(&mut self, is_negative: bool) -> Parsed<Value> {
        let value = match &self.token {
            Token::Literal(value) => value.clone(),
            Token::Integer(number) => {
                let number = if is_negative { -i128::from(*number) } else { i128::from(*number) };
                Value::Int(number.try_into().map_err(|_| Mistake::new(self.at, "the number is out of range"))?)
            }
            _ => return Err(self.expected("a value")),
        };
        self.advance()?;
        Ok(value)
    }

    fn name_or_call(&mut self) -> Parsed<Syntax> {
        let dot = if self.eat(".")? { "." } else { "" };
        let Token::Word(name) = self.token else { return Err(self.expected("a name")) };
        self.advance()?;
        if !self.eat("(")? {
            return Ok(Syntax::Name(format!("{dot}{name}")));
        }
        Ok(Syntax::Call { target: None, name: name.to_owned(), arguments: self.separated(")", Parser::expression)? })
    }

    fn element(&mut self) -> Parsed<Element<Node>> {
        Ok(Element { is_optional: self.eat("?")?, value: self.expression()? })
    }

    fn entry(&mut self) -> Parsed<(Node, Element<Node>)> {
        let Element { value: key, is_optional } = self.element()?;
        self.require(":")?;
        Ok((key, Element { value: self.expression()?, is_optional }))
    }

    /// Items with commas between them, and perhaps one after, up to `close`.
    fn separated<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close)? {
            items.push(item(self)?);
            if !self.eat(",")? && !self.is_at(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }
}

fn node(at: usize, syntax: Syntax) -> Parsed {
    let height = syntax.height_below() + 1;
    if height > MOST_LEVELS { Err(too_deep(at)) } else { Ok(Node { at, height, syntax }) }
}

fn joined(decisive: bool, operands: Vec<Node>) -> Parsed {
    match <[Node; 1]>::try_from(operands) {
        Ok([only]) => Ok(only),
        Err(operands) => node(operands.first().map_or(0, |first| first.at), Syntax::Logic { decisive, operands }),
    }
}

fn too_deep(at: usize) -> Mistake {
    Mistake::new(at, format!("it is nested more than {MOST_LEVELS} deep"))
}
