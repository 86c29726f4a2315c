//! The box beside the bar that is pointed at: its notes, and the calls made at its close with their reasons.

use yew::prelude::*;

use crate::analysis::classic::NamedSignal;
use crate::chart::frame::RIBBON_NAMES;
use crate::chart::overlays::Hit;
use crate::chart::scene::Scene;
use crate::evaluate::walk::Explained;
use crate::forecast::ForecasterId;
use crate::note::Note;
use crate::series::Direction;
use crate::ui::parts::figures::count;
use crate::ui::parts::{glyph, reasons, remark};
use crate::words::{counted, percent};

pub fn view(
    scene: &Scene<'_>,
    notes: &[Note],
    (bar, hit): (usize, Option<Hit>),
    explained: &[(ForecasterId, Explained)],
    is_on_left: bool,
) -> Html {
    let noted = scene.noted_within(bar..bar + 1);
    let (id, calls) = match hit {
        Some(Hit::Call { bar }) => {
            ("call", scene.call_at(bar).map(|made| call("It", made, explained.first())).unwrap_or_default())
        }
        Some(Hit::Ribbons { bar }) => ("ribbon-tip", ribbons(scene, bar, explained)),
        Some(Hit::Name { bar }) => ("named", record(&scene.names.0[usize::from(scene.names.1[bar])])),
        Some(Hit::Ratings { mark }) => {
            ("rated", scene.ratings.iter().map(|rated| rated.texts[mark].as_str()).collect())
        }
        None if noted.is_empty() => return Html::default(),
        None => ("noted", Html::default()),
    };
    html! {
        <div {id} class={classes!("tip", is_on_left.then_some("on-right"))}>
            { for noted.iter().map(|&(_, note)| html! { <p>{&notes[note as usize].text}</p> }) }
            {calls}
        </div>
    }
}

fn record(NamedSignal { name, side }: &NamedSignal) -> Html {
    let [own, base] = [side.live, side.base].map(|rates| rates.towards(side.signal.direction).train);
    let verdict = match side.q {
        None => "too few to tell",
        Some(_) if side.is_finding() => "more than chance explains; the Classic view says whether it can be traded",
        Some(_) => "no more than chance explains",
    };
    let text = format!(
        "{name} ({}), seen {}. In the training part the price then {} in {} of {} ({}), against {} after any bar: {verdict}.",
        side.signal.name(),
        counted(side.count as usize, "time"),
        if side.signal.direction.is_down() { "fell" } else { "rose" },
        count(own.hits),
        count(own.seen),
        percent(own.share(), 0),
        percent(base.share(), 0),
    );
    html! { <p>{text}</p> }
}

fn call(who: &str, (call, outcome): (Direction, Direction), explained: Option<&(ForecasterId, Explained)>) -> Html {
    let result = ["wrong", "no move to judge it by", "right"][(call.agreement(outcome) + 1) as usize];
    html! {
        <div>
            <p>
                <strong>{who}{" called "}{glyph::trend(call)}{": "}{result}</strong>
                { for explained.map(|(_, explained)| reasons::window(explained)) }
            </p>
            { for explained.map(|(id, explained)| html! { <p>{reasons::why(*id, explained)}</p> }) }
        </div>
    }
}

fn ribbons(scene: &Scene<'_>, bar: usize, explained: &[(ForecasterId, Explained)]) -> Html {
    let Some((calls, outcome)) = scene.ribbons_at(bar) else { return Html::default() };
    let ribbon = |ribbon: usize| {
        let own = explained.iter().find(|(id, _)| *id == ForecasterId::RIVALS[ribbon]);
        call(RIBBON_NAMES[ribbon], (calls[ribbon], outcome), own)
    };
    html! {
        <>
            { for (0..2).filter(|&ribbon| !calls[ribbon].is_flat()).map(ribbon) }
            if bar < scene.train_bars.min(scene.bars.count() - 1) { {remark("Hindsight: the scores were mined from these very bars.")} }
        </>
    }
}
