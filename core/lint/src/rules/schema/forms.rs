//! The named forms of text, which a schema gives as patterns or, for those here, leaves to code.

use std::net::{IpAddr, Ipv4Addr};

use aileron_model::schema::Form;
use ipnet::{IpNet, Ipv4Net};

use super::limits::is_match;
use crate::cursor::Quoted;
use crate::report::Report;
use crate::walk::Visit;

pub fn check(visit: &Visit, report: &mut Report) {
    if let Some(form) = &visit.field.form
        && visit.limited_text().is_some_and(|text| !has_form(text, form))
    {
        report.add(visit.at, format!("{} is not valid for `{}`", visit.quoted(), visit.key), form.help);
    }
    let Some(form) = &visit.field.key_form else { return };
    for (key, at) in visit.at.entries().filter(|(key, _)| !has_form(key, form)) {
        if visit.is_secret {
            report.add(at, format!("a key of `{}` is not valid", visit.key), form.help).on_key().hide_key();
        } else {
            report.add(at, format!("{} is not a valid key of `{}`", Quoted(key), visit.key), form.help).on_key();
        }
    }
}

fn has_form(text: &str, form: &Form) -> bool {
    built_in(form.name).is_none_or(|is_valid| is_valid(&without_leading_zeros(text)))
        && form.pattern.is_none_or(|pattern| is_match(pattern, text))
        && form.not.is_none_or(|pattern| !is_match(pattern, text))
}

pub fn built_in(name: &str) -> Option<fn(&str) -> bool> {
    Some(match name {
        "ip" => |text| text.parse::<IpAddr>().is_ok(),
        "ipv4" => |text| text.parse::<Ipv4Addr>().is_ok(),
        "cidr" => |text| text.parse::<IpNet>().is_ok(),
        "cidr4" => |text| text.parse::<Ipv4Net>().is_ok(),
        "ip-or-cidr" => |text| text.parse::<IpAddr>().is_ok() || text.parse::<IpNet>().is_ok(),
        _ => return None,
    })
}

/// The platform takes `010.0.0.1` for an address, which Rust does not.
fn without_leading_zeros(text: &str) -> String {
    let mut plain = String::new();
    for mut part in text.split_inclusive(['.', '/']) {
        let is_octet = part.len() <= "000.".len() && !part.contains(':');
        while is_octet && matches!(part.as_bytes(), [b'0', b'0'..=b'9', ..]) {
            part = &part[1..];
        }
        plain.push_str(part);
    }
    plain
}
