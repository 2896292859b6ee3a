//! `aileron lsp`, and a client that does what an editor would.

use std::collections::{BTreeMap, HashMap};
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use reqwest::Url;
use serde_json::{Value, json};

use crate::{Daemon, World, binary};

/// It only ends a test that has failed.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct LanguageServer {
    pub process: Daemon,
    input: ChildStdin,
    output: Receiver<Value>,
    root: PathBuf,
    /// Of a request, and of a document.
    last_number: i32,
    pub capabilities: Value,
    /// The latest of each file, by its path from the world's folder.
    pub diagnostics: BTreeMap<String, Vec<Value>>,
    versions: HashMap<String, Value>,
    /// All that it has sent.
    pub transcript: String,
}

impl LanguageServer {
    pub fn start(world: &World) -> LanguageServer {
        LanguageServer::with(world, &mut world.command(binary("aileron")), json!({}))
    }

    /// With the client's capabilities.
    pub fn with(world: &World, command: &mut Command, capabilities: Value) -> LanguageServer {
        // An editor starts it in any folder.
        command.arg("lsp").current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut process, (sender, output)) = (Daemon(command.spawn().unwrap()), channel());
        let (input, mut stdout) = (process.0.stdin.take().unwrap(), BufReader::new(process.0.stdout.take().unwrap()));
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut stdout) {
                _ = sender.send(json!(message));
            }
        });
        let (root, (diagnostics, versions, transcript)) = (world.folder().to_owned(), Default::default());
        let mut server = LanguageServer {
            process,
            input,
            output,
            root,
            last_number: 0,
            capabilities: json!({}),
            diagnostics,
            versions,
            transcript,
        };
        let reply = server.request("initialize", json!({"rootUri": server.uri(""), "capabilities": capabilities}));
        server.capabilities = reply["result"]["capabilities"].clone();
        server.notify("initialized", json!({}));
        server
    }

    /// A name with a colon is an address already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { Url::from_file_path(self.root.join(name)).unwrap().into() }
    }

    fn name(&self, uri: &str) -> String {
        let path = Url::parse(uri).unwrap().to_file_path();
        path.map_or(uri.to_owned(), |path| path.strip_prefix(&self.root).unwrap().display().to_string())
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).unwrap();
    }

    /// Gives the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_number += 1;
        Message::from(Request::new(self.last_number.into(), method.to_owned(), params)).write(&mut self.input).unwrap();
        std::iter::repeat(self.last_number)
            .find_map(|id| Some(self.receive()).filter(|message| message["id"] == id))
            .unwrap()
    }

    /// A request about a position, with more parameters.
    pub fn at(&mut self, method: &str, name: &str, (line, character): (u32, u32), mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(name)});
        params["position"] = json!({"line": line, "character": character});
        self.request(&format!("textDocument/{method}"), params)
    }

    fn receive(&mut self) -> Value {
        let message = self.output.recv_timeout(PATIENCE).unwrap();
        self.transcript += &message.to_string();
        if message["method"] == "textDocument/publishDiagnostics" {
            let (params, name) = (&message["params"], self.name(message["params"]["uri"].as_str().unwrap()));
            self.diagnostics.insert(name.clone(), params["diagnostics"].as_array().unwrap().clone());
            self.versions.insert(name, params["version"].clone());
        }
        message
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "languageId": "yaml", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// Sends one change, and gives the document's new version.
    pub fn change(&mut self, name: &str, change: Value) -> i32 {
        self.last_number += 1;
        let document = json!({"uri": self.uri(name), "version": self.last_number});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        self.last_number
    }

    /// Until that version has its diagnostics.
    pub fn await_version(&mut self, name: &str, version: i32) {
        while self.versions.get(name).is_none_or(|published| *published != version) {
            self.receive();
        }
    }

    /// Until the diagnostics are as wanted, with no message of ours to prompt them.
    pub fn await_diagnostics(&mut self, are_wanted: impl Fn(&BTreeMap<String, Vec<Value>>) -> bool) {
        while !are_wanted(&self.diagnostics) {
            self.receive();
        }
    }

    /// Those of a whole file. They are answered after the check of all that was sent before.
    pub fn actions(&mut self, name: &str) -> Vec<Value> {
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1 << 30, "character": 0}});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "range": range, "context": {"diagnostics": []}});
        self.request("textDocument/codeAction", params)["result"].as_array().unwrap().clone()
    }

    /// Once it has checked all that was sent: each diagnostic with its file.
    pub fn settled(&mut self) -> Vec<(String, Value)> {
        self.actions("nothing.yaml");
        self.diagnostics.iter().flat_map(|(name, all)| all.iter().map(|each| (name.clone(), each.clone()))).collect()
    }

    /// `FILE RULE` of each, or the message of one that has no rule.
    pub fn rules(&mut self) -> Vec<String> {
        let rule = |each: &Value| each.get("code").unwrap_or(&each["message"]).as_str().unwrap().to_owned();
        self.settled().iter().map(|(name, each)| format!("{name} {}", rule(each))).collect()
    }
}
