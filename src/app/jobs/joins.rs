//! Looking for the stored and open symbols that newly opened ones belong with.

use super::prelude::*;
use crate::app::Shared;
use crate::app::offers::JoinSearch;
use crate::join::{Link, find_links};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindJoins(Shared<JoinSearch>);

impl Job for FindJoins {
    type Output = Vec<Link>;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        state.offers.search.clone().filter(|_| !state.awaits(Mark::ChartDrawn)).map(Self)
    }

    async fn run(self, context: &Context) -> Result<Vec<Link>, JobError> {
        let search = &*self.0;
        let sources = search.new.iter().map(|symbol| context.source(&symbol.prices)).collect::<Result<Vec<_>, _>>()?;
        let new: Vec<_> = search.new.iter().zip(&sources).map(|(symbol, source)| (&*symbol.name, &**source)).collect();
        Ok(search.best(find_links(&new, &search.candidates, |new, candidate| search.allows(new, candidate)).await))
    }

    fn finished(self, result: Result<Vec<Link>, JobError>, state: &mut State) -> Option<Result<Vec<Link>, JobError>> {
        result.map(|links| state.offer(&self.0, &links)).err().map(Err)
    }
}
