//! The native methods of `Native.java`: copies arrays in and out, and turns errors and panics into exceptions.

#![expect(unsafe_code, reason = "exporting a symbol by name; there is no unsafe block")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use jni::JNIEnv;
use jni::objects::{JByteArray, JCharArray, JClass};
use jni::sys::{jint, jlong};
use policy_runtime::Guard;

use crate::handles::{BUNDLES, GUARDS, lock};
use crate::reply::Reply;
use crate::request::{Malformed, Request};
use crate::{Error, bundle, decode_screen, export, guard};

const ILLEGAL_STATE: &str = "java/lang/IllegalStateException";

fn run<'local, T: Default>(mut env: JNIEnv<'local>, body: impl FnOnce(&mut JNIEnv<'local>) -> Result<T, Error>) -> T {
    match catch_unwind(AssertUnwindSafe(|| body(&mut env))) {
        Ok(Ok(result)) => return result,
        Ok(Err(error)) => throw_error(&mut env, error),
        // Its message is left out, since it could quote typed text.
        Err(_) => throw(&mut env, "java/lang/RuntimeException", "policyc's native library panicked; this is a bug"),
    }
    T::default()
}

fn throw_error(env: &mut JNIEnv<'_>, error: Error) {
    match error {
        Error::Closed => throw(env, ILLEGAL_STATE, "the guard or bundle is closed"),
        Error::Argument(message) => throw(env, "java/lang/IllegalArgumentException", &message),
        Error::Jni(error) => throw(env, ILLEGAL_STATE, &error.to_string()),
    }
}

fn throw(env: &mut JNIEnv<'_>, class: &str, message: &str) {
    if !env.exception_check().unwrap_or(true) {
        // If this fails, an exception is pending for that.
        let _ = env.throw_new(class, message);
    }
}

fn copy_in(env: &JNIEnv<'_>, array: &JCharArray<'_>, length: jint) -> Result<Vec<u16>, Error> {
    let mut units = vec![0; usize::try_from(length).map_err(|_| Malformed)?];
    if length > 0 {
        env.get_char_array_region(array, 0, &mut units)?;
    }
    Ok(units)
}

/// An empty reply is `null`.
fn copy_out<'local>(env: &mut JNIEnv<'local>, reply: &Reply) -> Result<JCharArray<'local>, Error> {
    if reply.0.is_empty() {
        return Ok(JCharArray::default());
    }
    let array = env.new_char_array(jint::try_from(reply.0.len()).map_err(|_| Malformed)?)?;
    env.set_char_array_region(&array, 0, &reply.0)?;
    Ok(array)
}

fn call_guard<'local>(
    env: JNIEnv<'local>,
    call: guard::Call,
    handle: jlong,
    number: jlong,
    request: JCharArray<'local>,
    length: jint,
) -> JCharArray<'local> {
    run(env, |env| {
        let request = copy_in(env, &request, length)?;
        let mut reply = Reply::new();
        call(&mut lock(&*GUARDS.get(handle)?), number, Request(&request), &mut reply)?;
        copy_out(env, &reply)
    })
}

macro_rules! guard_calls {
    ($($symbol:ident => $call:path,)+) => {$(
        #[unsafe(no_mangle)]
        extern "system" fn $symbol<'local>(
            env: JNIEnv<'local>,
            _: JClass<'local>,
            handle: jlong,
            number: jlong,
            request: JCharArray<'local>,
            length: jint,
        ) -> JCharArray<'local> {
            call_guard(env, $call, handle, number, request, length)
        }
    )+};
}

guard_calls! {
    Java_policyc_Native_observe => guard::observe,
    Java_policyc_Native_check => guard::check,
    Java_policyc_Native_record => guard::record,
    Java_policyc_Native_needs => guard::needs,
    Java_policyc_Native_scan => guard::scan,
    Java_policyc_Native_status => guard::status,
    Java_policyc_Native_values => guard::values,
    Java_policyc_Native_set => guard::set,
    Java_policyc_Native_beginTask => guard::begin_task,
    Java_policyc_Native_failTask => guard::fail_task,
    Java_policyc_Native_setSalt => guard::set_salt,
    Java_policyc_Native_setLocales => guard::set_locales,
    Java_policyc_Native_setUtcOffset => guard::set_utc_offset,
    Java_policyc_Native_away => guard::away,
    Java_policyc_Native_reset => guard::reset,
    Java_policyc_Native_replace => guard::replace,
    Java_policyc_Native_exportScreen => export::screen,
    Java_policyc_Native_exportRun => export::run,
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_load<'local>(
    env: JNIEnv<'local>,
    _: JClass<'local>,
    bytes: JByteArray<'local>,
    request: JCharArray<'local>,
    length: jint,
) -> JCharArray<'local> {
    run(env, |env| {
        let reply = bundle::load(env.convert_byte_array(&bytes)?, Request(&copy_in(env, &request, length)?))?;
        copy_out(env, &reply)
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_foregroundApp<'local>(
    env: JNIEnv<'local>,
    _: JClass<'local>,
    screen: JCharArray<'local>,
    length: jint,
) -> JCharArray<'local> {
    run(env, |env| {
        let screen = decode_screen(&copy_in(env, &screen, length)?)?;
        copy_out(env, Reply::new().text(screen.app()))
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_newGuard(env: JNIEnv<'_>, _: JClass<'_>, bundle: jlong) -> jlong {
    run(env, |_| Ok(GUARDS.insert(Mutex::new(Guard::new(&*BUNDLES.get(bundle)?)))))
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_save<'local>(
    env: JNIEnv<'local>,
    _: JClass<'local>,
    handle: jlong,
) -> JByteArray<'local> {
    run(env, |env| {
        let state = lock(&*GUARDS.get(handle)?).save();
        Ok(env.byte_array_from_slice(&state)?)
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_restore(env: JNIEnv<'_>, _: JClass<'_>, handle: jlong, state: JByteArray<'_>) {
    run(env, |env| {
        let state = env.convert_byte_array(&state)?;
        lock(&*GUARDS.get(handle)?).restore(&state).map_err(|error| Error::Argument(error.to_string()))
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_close(env: JNIEnv<'_>, _: JClass<'_>, handle: jlong) {
    run(env, |_| {
        BUNDLES.remove(handle);
        GUARDS.remove(handle);
        Ok(())
    })
}

/// No input is known to cause a panic, so tests need this to see that one unwinds into an exception.
#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_panic(env: JNIEnv<'_>, _: JClass<'_>) {
    run(env, |_| std::panic::resume_unwind(Box::new(())))
}
