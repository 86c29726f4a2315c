//! What follows from any change of the state, in one place and one order.

use super::{Redraw, State};

/// What has made a change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    /// The user, or the outside world. The change is kept at once.
    Outside,
    /// A worker's reply or a paint. A reload would lead to it again, so keeping it can wait a moment.
    OwnWork,
}

impl State {
    /// A change that needs no redraw is one of place alone, which is only stored.
    pub(super) fn settle(&mut self, redraw: Redraw, cause: Cause) -> Redraw {
        if redraw != Redraw::No {
            self.follow_change();
        }
        self.store_open(Vec::new());
        if cause == Cause::Outside || !self.write_out_later() {
            self.persist();
            self.save_session();
            self.keep_last_list();
        }
        redraw
    }

    fn follow_change(&mut self) {
        self.do_what_awaits_library();
        self.give_up_missing_files();
        self.recall_answers();
        let settings = self.settings_in_force();
        (self.settings, self.view) = (settings.analysis, settings.view);
        self.refresh_open_files();
        self.refresh_offers();
        self.take_linked_place();
        self.drop_stale_requests();
        self.drop_unserved_lesson();
        self.drop_outdated_notice();
        self.count_shown_tries();
        self.schedule();
        self.note_tuning();
        self.show_fragment();
    }
}
