//! Reading a policy's inner values from the one evaluator, by exporting them from a copy of the program.

use std::collections::{BTreeSet, HashMap};

use policy_runtime::{Action, Bundle, Guard, Value};

use crate::check::program::{Declared, ExprId, Let, Program};
use crate::emit::{self, Shared};
use crate::{Diagnostic, Span};

/// No name in a policy can start with it.
const PREFIX: char = '#';

/// Compiles `program` so that [`Readings`] has the value of each of `probed`, none of which may be one for each node.
pub fn compile(mut program: Program, probed: impl IntoIterator<Item = ExprId>) -> Result<Bundle, Vec<Diagnostic>> {
    compile_with(&mut program, probed, None)
}

/// The same for one of many copies of a program, which is left as it was.
pub fn compile_copy(
    program: &mut Program,
    probed: impl IntoIterator<Item = ExprId>,
    shared: &Shared,
) -> Result<Bundle, Vec<Diagnostic>> {
    compile_with(program, probed, Some(shared))
}

fn compile_with(
    program: &mut Program,
    probed: impl IntoIterator<Item = ExprId>,
    shared: Option<&Shared>,
) -> Result<Bundle, Vec<Diagnostic>> {
    let own_lets = program.lets.len();
    for value in BTreeSet::from_iter(probed) {
        let declared =
            Declared { name: format!("{PREFIX}{value}"), doc: String::new(), span: program.exprs[value].span };
        program.lets.push(Let { declared, export: true, value });
    }
    let bytes = emit::emit(program, shared);
    program.lets.truncate(own_lets);
    Bundle::load(bytes?).map_err(|error| {
        let message = format!("the compiled bundle does not load: {error}");
        vec![Diagnostic::error("unloadable_bundle", Span::default(), message, "this is a bug in policyc")]
    })
}

/// The probed values at one moment.
pub struct Readings(HashMap<ExprId, Value>);

impl Readings {
    pub fn take(guard: &Guard, action: Option<&Action>, now: i64) -> Self {
        let values = guard.values(action, now).into_iter();
        Self(values.filter_map(|(name, value)| Some((name.strip_prefix(PREFIX)?.parse().ok()?, value))).collect())
    }

    pub fn get(&self, expr: ExprId) -> Option<&Value> {
        self.0.get(&expr)
    }

    pub fn holds(&self, expr: ExprId) -> bool {
        matches!(self.get(expr), Some(Value::Bool(true)))
    }
}
