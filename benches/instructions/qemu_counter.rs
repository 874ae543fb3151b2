//! A plugin for `qemu-aarch64`. Each `sched_yield` of the guest starts or stops counting instructions, and the total
//! goes to standard output at the end.

use std::ffi::{c_int, c_uint, c_void};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

const SCHED_YIELD: i64 = 124;

static EXECUTED: AtomicUsize = AtomicUsize::new(0);
static COUNTED: AtomicUsize = AtomicUsize::new(0);
static YIELDS: AtomicU64 = AtomicU64::new(0);

type Block = *mut c_void;

unsafe extern "C" {
    fn qemu_plugin_tb_n_insns(block: Block) -> usize;
    fn qemu_plugin_register_vcpu_tb_trans_cb(plugin: u64, call: extern "C" fn(u64, Block));
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Block,
        call: extern "C" fn(c_uint, usize),
        flags: c_int,
        data: usize,
    );
    fn qemu_plugin_register_vcpu_syscall_cb(plugin: u64, call: extern "C" fn(u64, c_uint, i64));
    fn qemu_plugin_register_atexit_cb(plugin: u64, call: extern "C" fn(u64, usize), data: usize);
}

#[unsafe(export_name = "qemu_plugin_version")]
static API_VERSION: c_int = 1;

#[unsafe(no_mangle)]
extern "C" fn qemu_plugin_install(plugin: u64) -> c_int {
    // SAFETY: qemu gave this id. The callbacks leave out only trailing arguments, which the caller cleans up.
    unsafe {
        qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
        qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
        qemu_plugin_register_atexit_cb(plugin, on_exit, 0);
    }
    0
}

extern "C" fn on_translation(_plugin: u64, block: Block) {
    // SAFETY: the block is valid during this call, and qemu hands the length back without reading it.
    unsafe { qemu_plugin_register_vcpu_tb_exec_cb(block, on_execution, 0, qemu_plugin_tb_n_insns(block)) }
}

/// The guest has one thread, so nothing comes between the load and the store.
extern "C" fn on_execution(_cpu: c_uint, instructions: usize) {
    EXECUTED.store(EXECUTED.load(Relaxed) + instructions, Relaxed);
}

extern "C" fn on_system_call(_plugin: u64, _cpu: c_uint, number: i64) {
    if number == SCHED_YIELD {
        let since_last = EXECUTED.swap(0, Relaxed);
        if YIELDS.fetch_add(1, Relaxed) % 2 == 1 {
            COUNTED.fetch_add(since_last, Relaxed);
        }
    }
}

extern "C" fn on_exit(_plugin: u64, _data: usize) {
    println!("{}", COUNTED.load(Relaxed));
}
