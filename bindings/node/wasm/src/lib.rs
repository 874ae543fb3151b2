//! The module behind the npm package. `src/engine.ts` is the other end of its two exports.
//!
//! An instance holds one guard, so JavaScript's collector frees a guard by dropping the instance, and a trap harms no
//! other. A call is a JSON request with some bytes, and its answer is JSON with some bytes.

mod act;
mod bundle;
#[cfg(feature = "full")]
mod calls;
#[cfg(feature = "full")]
mod compile;
#[cfg(feature = "full")]
mod gate;
mod guard;
mod screen;

use std::cell::RefCell;
use std::fmt::Display;

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// With a bundle's bytes.
    Inspect(Option<bundle::Trust>),
    /// With a bundle's bytes.
    Start {
        salt: [u8; 32],
    },
    Guard(guard::Request),
    #[cfg(feature = "full")]
    Gate(u64, gate::Request),
    #[cfg(feature = "full")]
    Compiler(compile::Request),
    #[cfg(feature = "full")]
    Read(calls::Request),
}

/// The name of the JavaScript error to throw, and its message.
struct Failure(&'static str, String);

fn failing<Cause: Display>(name: &'static str) -> impl Fn(Cause) -> Failure {
    move |cause| Failure(name, cause.to_string())
}

#[derive(Default)]
struct Instance {
    session: Option<guard::Session>,
    #[cfg(feature = "full")]
    gates: gate::Gates,
    input: Vec<u8>,
    json: Vec<u8>,
    bytes: Vec<u8>,
    /// The start and the length of `json`, and of `bytes`.
    places: [usize; 4],
}

thread_local! {
    static INSTANCE: RefCell<Instance> = RefCell::default();
}

impl Instance {
    fn answer(&mut self, request_length: usize, bytes_length: usize) -> Result<Value, Failure> {
        let (request, bytes) = self.input[..request_length + bytes_length].split_at(request_length);
        // The parser's own message would quote the value, which may be a secret.
        let request = serde_json::from_slice(request).map_err(|_| "an argument is of the wrong type or out of range");
        let session = self.session.as_mut().ok_or("no guard has started").map_err(failing("TypeError"));
        match request.map_err(failing("TypeError"))? {
            Request::Inspect(trust) => Ok(bundle::describe(&bundle::load(bytes, trust)?)),
            Request::Start { salt } => {
                self.session = Some(guard::Session::new(&bundle::load(bytes, None)?, salt));
                Ok(Value::Null)
            }
            Request::Guard(request) => session?.answer(request, bytes, &mut self.bytes),
            #[cfg(feature = "full")]
            Request::Gate(id, request) => self.gates.answer(id, request, session?, bytes),
            #[cfg(feature = "full")]
            Request::Compiler(request) => Ok(compile::answer(request, &mut self.bytes)),
            #[cfg(feature = "full")]
            Request::Read(request) => calls::answer(request, session?.guard.screen()),
        }
    }
}

/// Where to write a request and then its bytes, of at most `length` together.
#[expect(unsafe_code, reason = "an export needs a fixed name")]
#[unsafe(no_mangle)]
pub extern "C" fn policyc_reserve(length: usize) -> *mut u8 {
    INSTANCE.with_borrow_mut(|instance| {
        instance.input.resize(length.max(instance.input.len()), 0);
        instance.input.as_mut_ptr()
    })
}

/// Answers `[value]` or `[null, error name, message]`, and says where. That holds until the next call.
#[expect(unsafe_code, reason = "an export needs a fixed name")]
#[unsafe(no_mangle)]
pub extern "C" fn policyc_call(request_length: usize, bytes_length: usize) -> *const usize {
    INSTANCE.with_borrow_mut(|instance| {
        instance.json.clear();
        instance.bytes.clear();
        let answer = match instance.answer(request_length, bytes_length) {
            Ok(value) => Value::Array(vec![value]),
            Err(Failure(name, message)) => json!([null, name, message]),
        };
        serde_json::to_writer(&mut instance.json, &answer).expect("a vector takes any JSON");
        let Instance { json, bytes, places, .. } = instance;
        *places = [json.as_ptr() as usize, json.len(), bytes.as_ptr() as usize, bytes.len()];
        places.as_ptr()
    })
}
