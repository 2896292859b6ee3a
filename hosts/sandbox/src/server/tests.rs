//! Tests of what only a real connection shows, spoken in bare HTTP.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::{Error, Options, Sandbox};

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
    assert_eq!(sandbox.requests().iter().map(|it| it.is_write()).collect::<Vec<_>>(), [false, true, false]);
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

    let body = json!({ "spec": { "containers": [{ "name": "main", "image": "nginx" }] } }).to_string();
    send(&sandbox, "PUT /org/demo/gvc/g/workload/other", TOKEN, &body);
    send(&sandbox, "PUT /org/demo/gvc/g/workload/w", TOKEN, &body);
    for _change in ["written", "ready"] {
        let length = read(&mut socket, 2)[1].into();
        assert_eq!(serde_json::from_slice::<Value>(&read(&mut socket, length)).unwrap(), interest);
    }
    drop(socket);
    eventually(|| sandbox.open_sockets() == 0);
}
