//! The box beside the bar that is pointed at: its notes, and the calls made at its close with their reasons.

use yew::prelude::*;

use crate::chart::frame::RIBBON_NAMES;
use crate::chart::overlays::Hit;
use crate::chart::scene::Scene;
use crate::evaluate::walk::Explained;
use crate::forecast::ForecasterId;
use crate::note::Note;
use crate::series::Direction;
use crate::ui::parts::{glyph, reasons, remark};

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
