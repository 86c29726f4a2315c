//! What follows from any change of the state, in one place and one order.

use super::{Redraw, State};

impl State {
    /// A change that needs no redraw is one of place alone, which is only stored.
    pub(super) fn settle_for(&mut self, redraw: Redraw) -> Redraw {
        if redraw == Redraw::No {
            self.keep()
        } else {
            self.settle()
        }
        redraw
    }

    pub(super) fn settle(&mut self) {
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
        self.keep();
    }

    fn keep(&mut self) {
        self.store_open(Vec::new());
        self.persist();
        self.save_session();
        self.keep_last_list();
    }
}
