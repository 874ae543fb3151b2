use std::io::Write;
use std::process::Stdio;

use super::{Folder, Ran};

#[test]
fn the_language_server_survives_half_a_surrogate_pair() {
    let open = |name: &str, comment: &[u8]| {
        let start = format!(
            r#"{{"method": "textDocument/didOpen", "params": {{"textDocument": {{"uri": "file:///nowhere/{name}.policy",
            "languageId": "policy", "version": 1, "text": "policy p\nrule r on tap {{ when app == \""#
        );
        [start.as_bytes(), comment, format!(r#"\" and unknown_{name}, block }}"}}}}}}"#).as_bytes()].concat()
    };
    let messages = [
        br#"{"id": 1, "method": "initialize", "params": {"capabilities": {}}}"#.to_vec(),
        br#"{"method": "initialized", "params": {}}"#.to_vec(),
        open("escaped", br"\ud83d\ud83d\ude00\ude00"),
        open("raw", b"\xED\xA0\xBD"),
        br#"{"id": 2, "method": "shutdown"}"#.to_vec(),
        br#"{"method": "exit"}"#.to_vec(),
    ];
    let folder = Folder::new();
    let mut server = folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for message in messages {
        let framed = [format!("Content-Length: {}\r\n\r\n", message.len()).into_bytes(), message].concat();
        server.stdin.as_mut().unwrap().write_all(&framed).unwrap();
    }
    let ran = Ran::from(server.wait_with_output().unwrap());
    ran.assert(0, "unknown_raw");
    ran.assert(0, "unknown_escaped");
    // Two lone halves and a pair are four units.
    ran.assert(0, r#""start":{"line":1,"character":39}"#);
}
