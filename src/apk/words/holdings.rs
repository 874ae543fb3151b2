//! Which sets of keywords hold a text. The runtime is asked, so that the answer is the one that a guard would give.

use std::collections::{BTreeSet, HashMap};

use policy_runtime::{Bounds, Bundle, Guard, NodeSpec, Screen};

use crate::check::program::{Against, Declared, Element, Expr, ExprKind, Field, Program, SetId, Subject, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::run::probe;
use crate::syntax::ast::SetKind;

const TEXTS_ON_A_SCREEN: usize = 4096;

/// `text has SET`, or `text is SET` when `whole`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test {
    pub set: SetId,
    pub whole: bool,
}

/// The tests that a text passes.
pub type Held = BTreeSet<Test>;

pub struct Holdings {
    bundle: Bundle,
    /// By the name under which each is exported.
    tests: HashMap<String, Test>,
}

impl Holdings {
    /// Knows every named set of keywords in `program`.
    pub fn new(program: &Program) -> Result<Self, Vec<Diagnostic>> {
        let mut asking = Program { sets: program.sets.clone(), locales: program.locales.clone(), ..Program::default() };
        let sets = program.sets.iter().enumerate();
        let named = sets.filter(|(_, set)| set.kind == SetKind::Keywords && !set.declared.name.is_empty());
        let (mut tests, span) = (HashMap::new(), Span::default());
        for test in named.flat_map(|(set, _)| [false, true].map(|whole| Test { set, whole })) {
            let (subject, against) = (Subject::Field(Field::Text), Against::Set(test.set));
            let (condition, kind) = (asking.exprs.len(), ExprKind::Match { subject, whole: test.whole, against });
            let declared = Declared { name: condition.to_string(), doc: String::new(), span };
            tests.insert(declared.name.clone(), test);
            asking.exprs.push(Expr { kind, value_type: Type::Bool, span });
            asking.elements.push(Element { declared, tier: Default::default(), export: true, condition });
        }
        Ok(Self { bundle: probe::compile(asking, [])?, tests })
    }

    /// What each text passes on a device with these locales.
    pub fn of(&self, texts: &[&str], locales: &[&str]) -> Vec<Held> {
        let mut guard = Guard::new(&self.bundle);
        guard.set_locales(locales);
        let mut held = vec![Held::new(); texts.len()];
        for (texts, held) in texts.chunks(TEXTS_ON_A_SCREEN).zip(held.chunks_mut(TEXTS_ON_A_SCREEN)) {
            guard.observe(&screen_of(texts), 0);
            for element in guard.scan(0).elements {
                for node in element.nodes() {
                    // The window is the first node.
                    held[node - 1].insert(self.tests[element.name()]);
                }
            }
        }
        held
    }
}

fn screen_of(texts: &[&str]) -> Screen {
    let mut screen = Screen::builder("app");
    screen.open(&NodeSpec::new(Bounds::new(0, 0, 1, TEXTS_ON_A_SCREEN as i32)));
    for (text, top) in texts.iter().zip(0..) {
        let mut node = NodeSpec::new(Bounds::new(0, top, 1, top + 1));
        node.text = text;
        screen.open(&node);
        screen.close();
    }
    screen.finish()
}
