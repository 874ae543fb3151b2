//! The native methods of `Native.java`: copies arrays in and out, and turns errors and panics into exceptions.

#![expect(unsafe_code, reason = "exporting a symbol by name; there is no unsafe block")]

use std::any::Any;
use std::sync::Mutex;

use jni::errors::ErrorPolicy;
use jni::objects::{JByteArray, JCharArray, JClass};
use jni::strings::{JNIStr, JNIString};
use jni::sys::{jint, jlong};
use jni::{Env, EnvUnowned, jni_str};
use policy_runtime::Guard;

use crate::handles::{BUNDLES, GUARDS, lock};
use crate::reply::Reply;
use crate::request::{Malformed, Request};
use crate::{Error, bundle, decode_screen, guard};

struct Throw;

impl<T: Default> ErrorPolicy<T, Error> for Throw {
    type Captures<'local: 'method, 'method> = ();

    fn on_error<'local: 'method, 'method>(env: &mut Env<'local>, _: &mut (), error: Error) -> jni::errors::Result<T> {
        let illegal_state = jni_str!("java/lang/IllegalStateException");
        Ok(match error {
            Error::Closed => throw(env, illegal_state, "the guard or bundle is closed"),
            Error::Argument(message) => throw(env, jni_str!("java/lang/IllegalArgumentException"), &message),
            Error::Jni(error) => throw(env, illegal_state, &error.to_string()),
        })
    }

    /// Leaves the panic's message out, since it could quote typed text.
    fn on_panic<'local: 'method, 'method>(
        env: &mut Env<'local>,
        _: &mut (),
        _: Box<dyn Any + Send>,
    ) -> jni::errors::Result<T> {
        Ok(throw(env, jni_str!("java/lang/RuntimeException"), "policyc's native library panicked; this is a bug"))
    }
}

fn throw<T: Default>(env: &mut Env<'_>, class: &JNIStr, message: &str) -> T {
    if !env.exception_check() {
        // Success is reported as an error too: that an exception is now pending.
        let _ = env.throw_new(class, JNIString::from(message));
    }
    T::default()
}

fn run<'local, T: Default>(mut env: EnvUnowned<'local>, body: impl FnOnce(&mut Env<'local>) -> Result<T, Error>) -> T {
    env.with_env(body).resolve::<Throw>()
}

fn copy_in(env: &Env<'_>, array: &JCharArray<'_>, length: jint) -> Result<Vec<u16>, Error> {
    let mut units = vec![0; usize::try_from(length).map_err(|_| Malformed)?];
    if length > 0 {
        array.get_region(env, 0, &mut units)?;
    }
    Ok(units)
}

/// An empty reply is `null`.
fn copy_out<'local>(env: &mut Env<'local>, reply: &Reply) -> Result<JCharArray<'local>, Error> {
    if reply.0.is_empty() {
        return Ok(JCharArray::default());
    }
    let array = JCharArray::new(env, reply.0.len())?;
    array.set_region(env, 0, &reply.0)?;
    Ok(array)
}

fn call_guard<'local>(
    env: EnvUnowned<'local>,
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
            env: EnvUnowned<'local>,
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
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_load<'local>(
    env: EnvUnowned<'local>,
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
    env: EnvUnowned<'local>,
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
extern "system" fn Java_policyc_Native_newGuard(env: EnvUnowned<'_>, _: JClass<'_>, bundle: jlong) -> jlong {
    run(env, |_| Ok(GUARDS.insert(Mutex::new(Guard::new(&*BUNDLES.get(bundle)?)))))
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_save<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
) -> JByteArray<'local> {
    run(env, |env| {
        let state = lock(&*GUARDS.get(handle)?).save();
        Ok(env.byte_array_from_slice(&state)?)
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_restore(
    env: EnvUnowned<'_>,
    _: JClass<'_>,
    handle: jlong,
    state: JByteArray<'_>,
) {
    run(env, |env| {
        let state = env.convert_byte_array(&state)?;
        lock(&*GUARDS.get(handle)?).restore(&state).map_err(|error| Error::Argument(error.to_string()))
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_close(env: EnvUnowned<'_>, _: JClass<'_>, handle: jlong) {
    run(env, |_| {
        BUNDLES.remove(handle);
        GUARDS.remove(handle);
        Ok(())
    })
}

/// No input is known to cause a panic, so tests need this to see that one unwinds into an exception.
#[unsafe(no_mangle)]
extern "system" fn Java_policyc_Native_panic(env: EnvUnowned<'_>, _: JClass<'_>) {
    run(env, |_| std::panic::resume_unwind(Box::new(())))
}
