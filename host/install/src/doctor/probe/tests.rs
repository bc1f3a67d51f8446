//! The probe against a shell script that plays a server, with one thing wrong at a time.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use super::*;

const PATIENT: Duration = Duration::from_secs(60);
/// For the cases that must run out of time. The steps before the silent one are single lines of shell.
const IMPATIENT: Duration = Duration::from_secs(5);

const SCRIPT: &str = r#"
reply() { echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$1}"; }
result() { reply "\"result\":$1"; }
tool() { result "{\"structuredContent\":$1}"; }
refuse() { result "{\"isError\":true,\"content\":[{\"type\":\"text\",\"text\":\"$1\"}]}"; }
initialize() { result '{"capabilities":{"tools":{}}}'; }
list() { result '{"tools":[{"name":"ui_ask"},{"name":"ui_wait"},{"name":"ui_close"}]}'; }
ask() { tool "{\"sessionId\":\"q1\",\"url\":\"$ORIGIN/s/q1\"}"; }
close() { tool '{"closed":true}'; }
finish() { :; }
eval "$OVERRIDE"
id=0
while read -r line; do
  echo "$line" >> "$LOG"
  case $line in
    *'"initialize"'*) step=initialize ;;
    *tools/list*) step=list ;;
    *ui_ask*) step=ask ;;
    *ui_close*) step=close ;;
    *) continue ;;
  esac
  id=$((id + 1))
  $step
done
finish
"#;

/// Answers one request with `status`.
fn page(status: u16) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let head: Vec<_> = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|l| !l.is_empty()).collect();
        let status = if head[0].starts_with("GET /s/q1 ") { status } else { 404 };
        write!(stream, "HTTP/1.1 {status} X\r\ncontent-length: 0\r\n\r\n").unwrap();
    });
    origin
}

/// The probe's verdict, and the messages that the server received.
async fn probe(overrides: &str, origin: &str, deadline: Duration) -> (Result<String, ProbeFailure>, Vec<Value>) {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut server = Command::new("sh");
    server.args(["-c", SCRIPT]).env("OVERRIDE", overrides).env("ORIGIN", origin).env("LOG", log.path());
    let verdict = run(server, deadline).await;
    let received = std::fs::read_to_string(log.path()).unwrap();
    (verdict, received.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[track_caller]
fn check(verdict: Result<String, ProbeFailure>, stage: Stage, cause: &str) {
    let failure = verdict.expect_err(cause);
    assert!(failure.stage == stage && failure.cause.contains(cause), "{failure:?} is not {stage:?} with {cause:?}");
}

#[tokio::test]
async fn a_working_server_is_asked_without_a_browser_and_the_question_is_closed() {
    let origin = page(200);
    let (verdict, received) = probe("", &origin, PATIENT).await;
    assert_eq!(verdict.unwrap(), origin);
    let methods: Vec<_> = received.iter().map(|message| message["method"].as_str().unwrap()).collect();
    assert_eq!(methods, ["initialize", "notifications/initialized", "tools/list", "tools/call", "tools/call"]);
    assert_eq!(received[3]["params"]["arguments"]["open"], false);
    assert_eq!(received[4]["params"]["arguments"]["sessionId"], "q1");
}

#[tokio::test]
async fn notifications_pings_logs_and_a_token_prompt_are_no_faults() {
    let chatty = r#"initialize() {
        echo '{"jsonrpc":"2.0","method":"notifications/message"}'
        echo '{"jsonrpc":"2.0","id":1,"method":"ping"}'
        head -c 200000 /dev/zero >&2
        result '{"capabilities":{"tools":{}}}'
    }"#;
    let (verdict, received) = probe(chatty, &page(401), PATIENT).await;
    verdict.unwrap();
    assert_eq!(received[1], json!({"jsonrpc": "2.0", "id": 1, "result": {}}));
}

#[tokio::test]
async fn each_fault_is_pinned_on_its_step() {
    let cases = [
        ("echo bad port >&2; exit 3", Stage::Initialize, "exit status: 3; its stderr ends: bad port"),
        ("echo Welcome", Stage::Initialize, "other than JSON-RPC: Welcome"),
        ("echo '[1]'", Stage::Initialize, "other than JSON-RPC: [1]"),
        ("initialize() { result '{}'; }", Stage::Initialize, "offers no tools"),
        (r#"list() { reply '"error":{"code":1,"message":"broken"}'; }"#, Stage::ListTools, "broken"),
        (r#"list() { result '{"tools":[{"name":"ui_ask"}]}'; }"#, Stage::ListTools, "`ui_wait` is not listed"),
        ("ask() { refuse 'the disk is full'; }", Stage::Ask, "refused: the disk is full"),
        ("ask() { result 7; }", Stage::Ask, "no `structuredContent`"),
        (r#"ask() { tool '{"sessionId":"q1"}'; }"#, Stage::Ask, "no `url`"),
        ("close() { refuse unknown; }", Stage::Close, "refused: unknown"),
        ("close() { tool '{}'; }", Stage::Close, "does not say"),
        ("finish() { exit 1; }", Stage::Exit, "exit status: 1"),
    ];
    for (overrides, stage, cause) in cases {
        check(probe(overrides, &page(200), PATIENT).await.0, stage, cause);
    }
    check(run(Command::new("/nowhere/agentui"), PATIENT).await, Stage::Start, "No such file");
}

#[tokio::test]
async fn the_question_is_closed_even_if_its_page_fails() {
    let (verdict, received) = probe("", &page(500), PATIENT).await;
    check(verdict, Stage::LoadPage, "answered 500");
    assert_eq!(received.last().unwrap()["params"]["name"], "ui_close");
}

#[tokio::test]
async fn silence_at_any_step_ends_at_the_deadline() {
    let never_accepts = TcpListener::bind("127.0.0.1:0").unwrap();
    let silent_page = format!("http://{}", never_accepts.local_addr().unwrap());
    let silent = async |overrides, origin: String, stage, cause| {
        check(probe(overrides, &origin, IMPATIENT).await.0, stage, cause);
    };
    tokio::join!(
        silent("initialize() { :; }", page(200), Stage::Initialize, "no reply within"),
        silent("list() { :; }", page(200), Stage::ListTools, "no reply within"),
        silent("ask() { :; }", page(200), Stage::Ask, "no reply within"),
        silent("", silent_page, Stage::LoadPage, "timed out"),
        silent("close() { :; }", page(200), Stage::Close, "no reply within"),
        silent("finish() { exec sleep 600; }", page(200), Stage::Exit, "no exit within"),
    );
}
