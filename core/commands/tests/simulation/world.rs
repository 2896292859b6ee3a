//! What every host shares: the clock, the dice, and an unreliable way to the API with the oracle at its end.

use aileron_protocol::api::{Method, Reply, Request};
use fastrand::Rng;
use serde_json::json;

use crate::blindfold::{self, Blindfold};
use crate::chart::{self, GVC, IDENTITY, LINKS, SECRET, VOLUME_SET, WEB};
use crate::driver;
use crate::oracle::{Actor, Oracle, Violation};
use crate::server::{Server, refusal};

const START_MS: u64 = 1_700_000_000_000;

pub struct World {
    pub server: Server,
    pub oracle: Oracle,
    pub rng: Rng,
    /// Milliseconds since 1970.
    pub now: u64,
    pub blindfold: Option<Blindfold>,
    /// One request in this many fails; 0 is none.
    fault_odds: u32,
    /// Lists that are asked for with this method often come back empty. A second opinion is then right.
    lying_method: Option<Method>,
    is_traced: bool,
}

impl World {
    pub fn new(seed: u64, blindfold: Option<Blindfold>, is_traced: bool) -> World {
        let (mut rng, mut server) = (Rng::with_seed(seed), Server::default());
        (server.merges, server.fills_in) = (rng.bool(), rng.u8(..4) == 0);
        let fault_odds = [0, 200, 60, 25][rng.usize(..4)];
        let lying_method = [None, Some(Method::Get), Some(Method::Post)][rng.usize(..3)];
        World { server, oracle: Oracle::default(), rng, now: START_MS, blindfold, fault_odds, lying_method, is_traced }
    }

    pub fn stop_faults(&mut self) {
        (self.fault_odds, self.lying_method) = (0, None);
    }

    pub fn is_blind_to(&self, blindfold: Blindfold) -> bool {
        self.blindfold == Some(blindfold)
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        odds > 0 && self.rng.u32(..odds) == 0
    }

    pub fn fresh_seed(&mut self) -> Vec<u8> {
        self.rng.u64(..).to_le_bytes().to_vec()
    }

    pub fn trace(&self, line: impl FnOnce() -> String) {
        if self.is_traced {
            println!("{:7} {}", self.now - START_MS, line());
        }
    }

    pub fn send(&mut self, actor: &Actor, request: &Request) -> Result<Reply, Violation> {
        let answered = |(status, body): (u16, serde_json::Value)| driver::answered(status, body);
        let page = |status| driver::answered(status, "<html>Sign in</html>");
        let fault = self.one_in(self.fault_odds).then(|| self.rng.u8(..7));
        let reply = match fault {
            Some(0) => answered(refusal(503, "unavailable")),
            Some(1) => answered(refusal(429, "too many requests")),
            Some(2) => page(200),
            Some(3) if self.is_blind_to(Blindfold::Gateway) => answered(refusal(404, "not found")),
            Some(3) => page(404),
            Some(4) => {
                self.deliver(actor, request)?;
                Reply::Unanswered("the reply was lost".to_owned())
            }
            // The reply is lost, and the client sends the request again.
            Some(_) if request.is_repeatable => {
                self.deliver(actor, request)?;
                answered(self.deliver(actor, request)?)
            }
            _ if self.is_wrongly_empty(request) => answered((200, json!({"items": []}))),
            _ => answered(self.deliver(actor, request)?),
        };
        self.trace(|| {
            let status = if let Reply::Answered(response) = &reply { response.status } else { 0 };
            format!("  {}: {:?} {} -> {status}, fault {fault:?}", actor.name, request.method, request.path)
        });
        Ok(reply)
    }

    fn is_wrongly_empty(&mut self, request: &Request) -> bool {
        let is_allowed = !self.server.is_token_limited || chart::is_in_gvc(&request.path);
        match self.lying_method.filter(|_| request.paged && is_allowed && !request.path.ends_with("/deployment")) {
            Some(_) if self.is_blind_to(Blindfold::SecondOpinion) => self.rng.bool(),
            Some(method) => method == request.method && self.rng.bool(),
            None => false,
        }
    }

    fn deliver(&mut self, actor: &Actor, request: &Request) -> Result<(u16, serde_json::Value), Violation> {
        let response = blindfold::answer(self.blindfold, &mut self.server, actor, request);
        self.judge(Some(actor))?;
        Ok(response)
    }

    fn judge(&mut self, actor: Option<&Actor>) -> Result<(), Violation> {
        for write in &self.server.journal {
            let shown =
                || write.after.as_ref().map_or("gone".to_owned(), |stored| format!("{:.700}", stored.to_string()));
            self.trace(|| format!("    {} is {}", write.link, shown()));
        }
        self.oracle.judge(&mut self.server, actor)
    }

    /// Someone makes the GVC by hand, as most do.
    pub fn create_gvc(&mut self) -> Result<(), Violation> {
        let is_detailed = self.rng.bool();
        self.server.store(GVC, chart::manifest(GVC, is_detailed, ""));
        self.judge(None)
    }

    /// One change by someone who does not use Aileron.
    pub fn use_console(&mut self) -> Result<(), Violation> {
        self.trace(|| "the console".to_owned());
        let link = LINKS[self.rng.usize(1..LINKS.len())];
        let stranger = format!("{GVC}/workload/stranger");
        match (self.rng.u8(..8), self.server.resources.get(link).cloned()) {
            _ if self.server.lacks_gvc_of(&stranger) => return self.create_gvc(),
            (0..3, _) => {
                let needed =
                    [SECRET, "cpln://secret/password.password", IDENTITY, VOLUME_SET, WEB][self.rng.usize(..5)];
                let spec = json!({"unknownField": [needed]});
                self.server.store(&stranger, json!({"kind": "workload", "name": "stranger", "spec": spec}));
            }
            (_, None) => {
                let password = self.live_password().unwrap_or("chosen-by-hand".to_owned());
                self.server.store(link, chart::manifest(link, self.rng.bool(), &password));
            }
            (3, Some(_)) => self.server.delete(link),
            (change, Some(mut live)) => {
                match change {
                    4 | 5 => live["tags"][aileron_manifest::tags::RESOURCE_POLICY] = "keep".into(),
                    6 => live["tags"][aileron_manifest::tags::OWNER] = "v1/release/other".into(),
                    _ => live["description"] = "edited by hand".into(),
                }
                self.server.store(link, live);
            }
        }
        self.judge(None)
    }

    fn live_password(&self) -> Option<String> {
        [SECRET, WEB].iter().find_map(|link| chart::password_in(self.server.resources.get(*link)?)).map(str::to_owned)
    }
}
