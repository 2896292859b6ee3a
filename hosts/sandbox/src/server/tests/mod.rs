//! Tests of what only a real connection shows, spoken in bare HTTP.

mod services;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::{Error, GvcToken, Options, Sandbox};

const TOKEN: &str = "Authorization: Bearer t\r\n";

fn start(options: Options) -> (Runtime, Sandbox) {
    let runtime = Runtime::new().unwrap();
    let sandbox = runtime.block_on(Sandbox::start(Options { gvcs: vec!["g".to_owned()], ..options })).unwrap();
    (runtime, sandbox)
}

fn open(sandbox: &Sandbox, line: &str, headers: &str, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(sandbox.address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let length = body.len();
    let request = format!("{line} HTTP/1.1\r\nHost: sandbox\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

/// Everything that the server sends until it closes the connection.
fn rest(mut stream: TcpStream) -> String {
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

fn send(sandbox: &Sandbox, line: &str, headers: &str, body: &str) -> String {
    rest(open(sandbox, line, &format!("{headers}Connection: close\r\n"), body))
}

fn body(reply: &str) -> Value {
    serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
}

fn head(stream: &mut TcpStream) -> String {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(char::from(read(stream, 1)[0]));
    }
    head
}

fn read(stream: &mut TcpStream, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

fn statuses(sandbox: &Sandbox) -> Vec<u16> {
    sandbox.requests().iter().map(|request| request.status).collect()
}

fn eventually(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(30));
        thread::sleep(Duration::from_millis(5));
    }
}

#[tokio::test]
async fn bad_options_are_refused() {
    let start = async |options| Sandbox::start(options).await.err().unwrap();
    let everywhere = Options { listen: "0.0.0.0:0".parse().unwrap(), ..Options::default() };
    assert!(matches!(start(everywhere).await, Error::NotLoopback(_)));
    assert!(matches!(start(Options { page_size: 0, ..Options::default() }).await, Error::EmptyPages));
    assert!(matches!(start(Options { gvcs: vec!["A".into()], ..Options::default() }).await, Error::InvalidName(_)));
}

#[test]
fn everything_but_discovery_needs_the_token() {
    let (_runtime, sandbox) = start(Options::default());
    send(&sandbox, "GET /discovery", "", "");
    for headers in ["", "Authorization: Bearer \r\n", "Authorization: bare\r\n", TOKEN] {
        send(&sandbox, "GET /org/demo", headers, "");
    }
    sandbox.set_token(Some("other".to_owned()));
    send(&sandbox, "GET /org/demo", TOKEN, "");
    send(&sandbox, "GET /org/demo", "Authorization: Bearer other\r\n", "");
    assert_eq!(statuses(&sandbox), [200, 401, 401, 200, 200, 401, 200]);
}

#[test]
fn scripts_set_faults_and_read_the_log() {
    let (_runtime, sandbox) = start(Options::default());
    assert!(send(&sandbox, "POST /-sandbox/faults", "", "times=1").starts_with("HTTP/1.1 400"));
    send(&sandbox, "POST /-sandbox/faults", "", "times=1,status=429,retry-after=7,message=over quota\n");
    let refused = send(&sandbox, "PUT /org/demo/gvc/a?dryRun=true", TOKEN, "{}");
    assert!(refused.contains("retry-after: 7") && refused.contains("over quota"), "{refused}");
    assert!(send(&sandbox, "PUT /org/demo/gvc/a", TOKEN, "{}").contains("location: /org/demo/gvc/a\r\n"));
    send(&sandbox, "POST /org/demo/gvc/-query", TOKEN, "{}");

    let first = json!({ "method": "PUT", "path": "/org/demo/gvc/a", "dry_run": true, "status": 429 });
    assert!(send(&sandbox, "GET /-sandbox/requests", "", "").contains(&format!("[{first},")));
    assert_eq!(sandbox.requests().iter().map(|request| request.is_write()).collect::<Vec<_>>(), [false, true, false]);
    send(&sandbox, "DELETE /-sandbox/requests", "", "");
    assert!(sandbox.requests().is_empty());
}

#[test]
fn a_lost_reply_follows_a_completed_write() {
    let (_runtime, sandbox) = start(Options::default());
    sandbox.add_fault("effect=lose-reply".parse().unwrap());
    assert_eq!(send(&sandbox, "PUT /org/demo/gvc/a", TOKEN, "{}"), "");
    assert!(sandbox.stored("/org/demo/gvc/a").is_some());
    assert_eq!(statuses(&sandbox), [201]);
}

#[test]
fn requests_wait_side_by_side() {
    let latency = Duration::from_millis(300);
    let (_runtime, sandbox) = start(Options { latency, ..Options::default() });
    let started = Instant::now();
    let streams: Vec<_> = (0..40).map(|_| open(&sandbox, "GET /discovery", "Connection: close\r\n", "")).collect();
    assert!(streams.into_iter().all(|stream| rest(stream).starts_with("HTTP/1.1 200")));
    assert!((latency..latency * 30).contains(&started.elapsed()));
}

#[test]
fn dropping_the_sandbox_closes_everything() {
    let (_runtime, sandbox) = start(Options::default());
    let mut idle = open(&sandbox, "DELETE /-sandbox/faults", "", "");
    head(&mut idle);
    drop(sandbox);
    assert_eq!(rest(idle), "");
}

#[test]
fn the_status_socket_announces_interesting_workloads() {
    let (_runtime, sandbox) = start(Options::default());
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                   Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    assert!(head(&mut open(&sandbox, "GET /register", upgrade, "")).starts_with("HTTP/1.1 401"));
    let mut socket = open(&sandbox, "GET /register", &format!("{TOKEN}{upgrade}"), "");
    assert!(head(&mut socket).starts_with("HTTP/1.1 101"));

    // A text frame with a mask of zeros, then a ping, whose pong shows that the text has been handled.
    let interest = json!({ "org": "demo", "gvc": "g", "workload": "w" });
    let text = json!({ "token": "t", "interests": [interest] }).to_string();
    let header = [0x81, 0x80 | u8::try_from(text.len()).unwrap(), 0, 0, 0, 0];
    socket.write_all(&[&header, text.as_bytes(), &[0x89, 0x80, 0, 0, 0, 0]].concat()).unwrap();
    assert_eq!(read(&mut socket, 2), [0x8a, 0]);
    assert_eq!(sandbox.open_sockets(), 1);

    let body = json!({ "spec": { "containers": [{ "name": "main", "image": "nginx", "port": 80 }] } }).to_string();
    send(&sandbox, "PUT /org/demo/gvc/g/workload/other", TOKEN, &body);
    send(&sandbox, "PUT /org/demo/gvc/g/workload/w", TOKEN, &body);
    for _change in ["written", "ready"] {
        let length = read(&mut socket, 2)[1].into();
        assert_eq!(serde_json::from_slice::<Value>(&read(&mut socket, length)).unwrap(), interest);
    }
    drop(socket);
    eventually(|| sandbox.open_sockets() == 0);
}

#[test]
fn a_limited_token_works_only_in_its_gvc() {
    let cases = [
        ("GET /discovery", 200),
        ("GET /org/demo/gvc/g", 200),
        ("PUT /org/demo/gvc/g/identity/i", 201),
        ("POST /org/demo/gvc/g/identity/-query", 200),
        ("DELETE /org/demo/gvc/g/identity/i", 202),
        ("GET /org/demo/gvc/g/identity/i", 404),
        ("PATCH /org/demo/gvc/g", 403),
        ("DELETE /org/demo/gvc/g/", 403),
        ("GET /org/demo/gvc/g2/identity", 403),
        ("GET /org/demo/gvc", 403),
        ("GET /org/demo/identity", 403),
        ("POST /org/demo/identity/-query", 403),
        ("GET /org/demo/secret/s", 403),
        ("GET /org/demo", 403),
        ("GET /register", 403),
    ];
    for token in [None, Some("t".to_owned())] {
        let gvc_tokens = vec!["limited==g".parse().unwrap()];
        let (_runtime, sandbox) = start(Options { token, gvc_tokens, ..Options::default() });
        for (line, status) in cases {
            let reply = send(&sandbox, line, "Authorization: Bearer limited=\r\n", "{}");
            assert!(reply.starts_with(&format!("HTTP/1.1 {status}")), "{line}: {reply}");
        }
        assert!(send(&sandbox, "GET /org/demo", TOKEN, "").starts_with("HTTP/1.1 200"));
    }
    for text in ["token", "=g", "token=", "token=Bad"] {
        assert!(text.parse::<GvcToken>().is_err(), "{text}");
    }
}

#[test]
fn every_error_has_a_status_and_a_message() {
    let (_runtime, sandbox) = start(Options { gvc_tokens: vec!["limited=g".parse().unwrap()], ..Options::default() });
    sandbox.add_fault("path=/secret,status=503".parse().unwrap());
    let cases = [
        ("PUT /org/demo/gvc/g", TOKEN, 400),
        ("GET /org/demo", "", 401),
        ("GET /org/demo", "Authorization: limited\r\n", 403),
        ("GET /nowhere", TOKEN, 404),
        ("DELETE /org/demo", TOKEN, 405),
        ("GET /-sandbox/faults", "", 405),
        ("GET /org/demo/secret", TOKEN, 503),
    ];
    for (line, headers, status) in cases {
        let error = body(&send(&sandbox, line, headers, ""));
        assert!(error["status"] == status && error["message"].is_string(), "{line}: {error}");
    }
}

#[test]
fn an_empty_list_strikes_only_lists_and_queries() {
    let (_runtime, sandbox) = start(Options::default());
    sandbox.add_fault("effect=empty-list,times=2".parse().unwrap());
    let ask = |line| body(&send(&sandbox, line, TOKEN, "{}"));
    assert_eq!(ask("GET /org/demo/gvc/g")["name"], "g");
    for (line, kind) in [("GET /org/demo/gvc", "list"), ("POST /org/demo/gvc/-query", "queryresult")] {
        let page = ask(line);
        assert_eq!(json!([page["kind"], page["itemKind"], page["items"]]), json!([kind, "gvc", []]));
    }
    assert_eq!(ask("GET /org/demo/gvc")["items"][0]["name"], "g");
    assert_eq!(statuses(&sandbox), [200; 4]);
}

#[test]
fn a_web_page_or_a_gateway_answers_and_nothing_is_done() {
    let (_runtime, sandbox) = start(Options::default());
    sandbox.add_fault("method=PUT,effect=web-page".parse().unwrap());
    sandbox.add_fault("method=DELETE,effect=gateway-404".parse().unwrap());
    let page = send(&sandbox, "PUT /org/demo/gvc/a", TOKEN, "{}");
    assert!(page.contains("content-type: text/html") && page.contains("Sign in"), "{page}");
    assert_eq!(body(&send(&sandbox, "DELETE /org/demo/gvc/g", TOKEN, "")), json!({ "message": "no route" }));
    assert_eq!(statuses(&sandbox), [200, 404]);
    assert_eq!(sandbox.links(), ["/org/demo/gvc/g"]);
}

#[test]
fn requests_beyond_the_rate_limit_are_refused_and_logged() {
    let (_runtime, sandbox) = start(Options { rate_limit: Some(1), ..Options::default() });
    let replies: Vec<_> = (0..20).map(|_| send(&sandbox, "GET /org/demo", TOKEN, "")).collect();
    let refused = replies.iter().find(|reply| reply.starts_with("HTTP/1.1 429")).unwrap();
    assert!(body(refused)["status"] == 429 && !refused.contains("retry-after"), "{refused}");
    assert!(statuses(&sandbox).starts_with(&[200]) && statuses(&sandbox).contains(&429));
    eventually(|| send(&sandbox, "GET /org/demo", TOKEN, "").starts_with("HTTP/1.1 200"));
}
