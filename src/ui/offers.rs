//! The banners about joining: the offer after a drop, and why a join that was asked for has not been made.

use yew::prelude::*;

use super::parts::Fold;
use super::store::Store;
use crate::app::offers::{Group, Member, OfferAnswer, Offers};
use crate::app::workspace::{JoinKind, JoinRequest};
use crate::app::{Event, JoinDoubt, State};
use crate::series::time::date_text;
use crate::words::{counted, listed, percent, shortened, significant};

const GROUPS_UNFOLDED: usize = 4;
const DOUBTS_SHOWN: usize = 3;

fn name(name: &str) -> String {
    shortened(name, 60)
}

fn reason(doubt: JoinDoubt) -> String {
    match doubt {
        JoinDoubt::Conflict(conflict) => format!("They cannot be joined, because {conflict}."),
        JoinDoubt::Ratio(ratio) => format!(
            "For the same bars the newer prices are {}, as after a dividend or a split. Joining multiplies the older ones by {}.",
            match ratio {
                ..1.0 => format!("{} lower", percent(1.0 - ratio, 1)),
                ..2.0 => format!("{} higher", percent(ratio - 1.0, 1)),
                _ => format!("{} times as high", significant(ratio)),
            },
            significant(ratio),
        ),
    }
}

fn describe(group: &Group) -> String {
    let (first, others) = (&group.members[0], &group.members[1..]);
    let span = |(start, end): (f64, f64)| format!("from {} to {}", date_text(start), date_text(end));
    let whole = |members: &[Member]| {
        let spans = members.iter().map(|member| member.span);
        span(spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default())
    };
    let text = match others {
        _ if !group.can_replace() => format!(
            "{} seem to be one symbol, with bars {}.",
            if let [other] = others {
                format!("{} and {}", name(&first.name), name(&other.name))
            } else {
                format!("{} and {}", name(&first.name), counted(others.len(), "more file"))
            },
            whole(&group.members),
        ),
        _ => format!(
            "{} is {} already, with bars {}. {} bars {}.",
            name(&first.name),
            if first.stored.is_some() { "stored" } else { "open" },
            span(first.span),
            match others {
                [other] if other.name == first.name => "The new file has".into(),
                [other] => format!("{} seems to be the same symbol, with", name(&other.name)),
                _ => format!("{} seem to be the same symbol, with", counted(others.len(), "more file")),
            },
            whole(others),
        ),
    };
    group.doubt.map_or(text.clone(), |doubt| format!("{text} {}", reason(doubt)))
}

pub fn view(state: &State, store: &Store) -> Html {
    html! { <>{offer(&state.offers, store)}{doubts(state, store)}</> }
}

fn offer(Offers { groups, continued, .. }: &Offers, store: &Store) -> Html {
    if groups.is_empty() {
        return Html::default();
    }
    let count = |counts: fn(&Group) -> bool| groups.iter().filter(|group| counts(group)).count();
    let (joinable, replaceable) = (count(Group::can_join), count(Group::can_replace));
    let scales = count(|group| matches!(group.doubt, Some(JoinDoubt::Ratio(_)))) > 0;
    let object = |count: usize| if count == 1 { "it" } else { "them" };
    let join = match (replaceable > 0, scales) {
        (false, false) => "Join them".into(),
        (false, true) => "Scale the older bars and join them".into(),
        (true, false) => format!("Extend {}", object(joinable)),
        (true, true) => format!("Scale the older bars and extend {}", object(joinable)),
    };
    let replaced: Vec<String> =
        groups.iter().filter(|group| group.can_replace()).map(|group| name(&group.members[0].name)).collect();
    let lines = |groups: &[Group]| groups.iter().map(|group| html! { <p>{describe(group)}</p> }).collect::<Html>();
    let (unfolded, folded) = groups.split_at(groups.len().min(GROUPS_UNFOLDED));
    html! {
        <div class="banner" id="offer">
            <div>
                {lines(unfolded)}
                if !folded.is_empty() { <Fold summary={format!("And {}", counted(folded.len(), "more symbol"))}><div class="long">{lines(folded)}</div></Fold> }
                { for continued.as_ref().filter(|_| joinable > 0).map(|title| html! { <p>{format!("Extending carries on your stored workspace of {title}.")}</p> }) }
                if (2..=GROUPS_UNFOLDED).contains(&replaceable) { <p>{format!("Replacing drops the earlier bars of {}.", listed(&replaced))}</p> }
            </div>
            if joinable > 0 { <button onclick={store.once(Event::AnswerOffer(OfferAnswer::Join))}>{join}</button> }
            if replaceable > 0 {
                <button onclick={store.once(Event::AnswerOffer(OfferAnswer::Replace))}>{if replaceable > 2 { format!("Replace all {replaceable}") } else { format!("Replace {}", object(replaceable)) }}</button>
            }
            <button onclick={store.once(Event::AnswerOffer(OfferAnswer::KeepApart))}>{if replaceable > 0 { "Keep both" } else { "Keep them apart" }}</button>
        </div>
    }
}

pub fn doubts(state: &State, store: &Store) -> Html {
    let name_of = |id| state.workspace.contents.symbol(id).map(|symbol| name(&symbol.name)).unwrap_or_default();
    let banner = |&(JoinRequest { into, from, .. }, doubt): &(JoinRequest, JoinDoubt)| {
        let join = |kind: JoinKind| store.once(Event::Join { into, from, kind });
        html! {
            <div class="banner doubt">
                <p role="status">{format!("{} has not been joined to {}. {}", name_of(from), name_of(into), reason(doubt))}</p>
                if let JoinDoubt::Ratio(_) = doubt { <button onclick={join(JoinKind::ScaleAndJoin)}>{"Scale the older bars and join them"}</button> }
                <button onclick={join(JoinKind::Replace)}>{format!("Replace {}", name_of(into))}</button>
                <button onclick={store.once(Event::KeepApart)}>{"Keep them apart"}</button>
            </div>
        }
    };
    state.open.doubts.iter().take(DOUBTS_SHOWN).map(banner).collect()
}
