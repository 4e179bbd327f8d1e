//! Adding or hiding a node runs the game's handlers, which may change the same body. So a figure puts
//! that off until nothing has it borrowed.

use std::cell::{BorrowError, BorrowMutError, Cell, Ref, RefCell, RefMut};
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::Figure;

thread_local! {
    static HOLDS: Cell<u32> = const { Cell::new(0) };
    static ERRANDS: RefCell<VecDeque<Box<dyn FnOnce()>>> = const { RefCell::new(VecDeque::new()) };
}

/// Errands wait until the last of these is dropped.
pub struct Hold(());

impl Hold {
    pub fn new() -> Self {
        HOLDS.set(HOLDS.get() + 1);
        Self(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.set(HOLDS.get() - 1);
        while HOLDS.get() == 0
            && let Some(errand) = ERRANDS.with_borrow_mut(VecDeque::pop_front)
        {
            errand();
        }
    }
}

pub(super) fn when_released(errand: impl FnOnce() + 'static) {
    let _hold = Hold::new();
    ERRANDS.with_borrow_mut(|errands| errands.push_back(Box::new(errand)));
}

/// Makes an internal child, when released.
pub(super) fn adopt<T: Inherits<Node>>(parent: &Gd<Node>, child: &Gd<T>, mode: InternalMode) {
    let (mut parent, child) = (parent.clone(), child.clone().upcast());
    when_released(move || {
        if parent.is_instance_valid() && child.is_instance_valid() {
            parent.add_child_ex(&child).internal(mode).done();
        }
    });
}

#[derive(Default)]
pub struct FigureCell(RefCell<Figure>);

/// The borrow ends before the hold.
pub struct FigureMut<'a>(RefMut<'a, Figure>, Hold);

impl FigureCell {
    pub fn borrow(&self) -> Ref<'_, Figure> {
        self.0.borrow()
    }

    pub fn try_borrow(&self) -> Result<Ref<'_, Figure>, BorrowError> {
        self.0.try_borrow()
    }

    pub fn borrow_mut(&self) -> FigureMut<'_> {
        FigureMut(self.0.borrow_mut(), Hold::new())
    }

    pub fn try_borrow_mut(&self) -> Result<FigureMut<'_>, BorrowMutError> {
        Ok(FigureMut(self.0.try_borrow_mut()?, Hold::new()))
    }
}

impl Deref for FigureMut<'_> {
    type Target = Figure;

    fn deref(&self) -> &Figure {
        &self.0
    }
}

impl DerefMut for FigureMut<'_> {
    fn deref_mut(&mut self) -> &mut Figure {
        &mut self.0
    }
}
