//! The news: whether the articles' votes predict anything, and each article with its terms and effect.

use yew::prelude::*;

use super::{leaderboard, row_files, term_list, verdict};
use crate::analysis::made_up::MadeUp;
use crate::analysis::news::{Listed, Marked, NewsPage, PAGE, Start};
use crate::forecast::Family;
use crate::settings::Setting;

use crate::app::{Event, RowsKind, State, jobs};
use crate::series::time;
use crate::ui::clock;
use crate::ui::parts::figures::count;
use crate::ui::parts::{hint, outcome, pager, remark, section};
use crate::ui::store::Store;
use crate::words::{counted, left_out, significant};

pub const TAB: super::TabView = super::TabView {
    view,
    is_printed: |state| !state.open.articles.is_empty(),
    settings: &[Setting::NewsLookback, Setting::NewsHorizon, Setting::NewsThreshold],
};

fn view(state: &State, store: &Store) -> Html {
    let articles = &state.open.articles;
    if articles.is_empty() {
        return html! {
            <div class="result">
                <p class="lead"><strong>{"Do headlines predict the next move?"}</strong>
                    {" Drop a CSV with a time and a headline in each row (a body, source and symbol are optional), or a saved RSS or Atom feed."}</p>
                {remark("The page fetches no news. The command “wickwise collect” gathers it for a portfolio, in files that open here.")}
                {row_files::invitation(MadeUp::Headlines, store)}
            </div>
        };
    }
    let forecasts = state.jobs.output::<jobs::Forecasts>();
    let content = state.jobs.output::<jobs::News>().as_deref().map(|page| {
        let board = forecasts.as_deref().map(|board| {
            let ours = || board.standings.iter().filter(|standing| standing.id.family() == Family::News);
            html! {
                <>
                    {verdict::of_some(ours().collect(), board, "The news", state)}
                    {leaderboard::view(board, ours().collect(), state, store)}
                </>
            }
        });
        let contested = (!page.contested.is_empty()).then(|| {
            html! { <p class="caution" role="status">{format!("In two lists, and so counted in neither: {}.", page.contested.join(", "))}</p> }
        });
        html! {
            <>
                {row_files::symbol_choice(&page.summary.other_symbols, state, store)}
                {row_files::disclosure(articles, MadeUp::Headlines)}
                {clock::caveat(page.summary.timing.as_ref(), store)}
                if page.summary.stories > 0 { {outcome::<jobs::Forecasts>(state, "Testing the votes…", board)} }
                {row_files::view(articles, RowsKind::Headlines, placement(page), store)}
                if !page.listed.is_empty() {
                    {section("Sources", super::sources::view(&page.summary.sources, state, store))}
                    {section("Headlines", list(page, store))}
                }
                <div id="terms">{section("Term list", term_list::view(state, store))}{ for contested }</div>
            </>
        }
    });
    outcome::<jobs::News>(state, "Reading the headlines…", content)
}

fn placement(page: &NewsPage) -> String {
    let summary = &page.summary;
    let others = [
        (summary.copies, "repeated"),
        (summary.outside, "from outside the bars' dates"),
        (summary.of_others, "about other symbols"),
    ];
    format!(
        "{} on these bars, {} with a vote.{}{}",
        counted(summary.stories as usize, "headline"),
        count(summary.voting),
        if summary.waiting > 0 {
            format!(" Waiting for the next close: {}.", count(summary.waiting))
        } else {
            String::new()
        },
        left_out(&others)
    )
}

fn marked(Marked { text, terms }: &Marked) -> Html {
    let mut done = 0;
    let mut pieces: Vec<Html> = Vec::new();
    for term in terms {
        let title = term.is_negated.then_some("Flipped by a negation before it");
        pieces.push(text[std::mem::replace(&mut done, term.place.end)..term.place.start].into());
        pieces.push(html! { <mark class={term.sign.word()} {title}>{&text[term.place.clone()]}</mark> });
    }
    pieces.into_iter().chain([text[done..].into()]).collect()
}

fn list(page: &NewsPage, store: &Store) -> Html {
    let article = |article: &Listed| {
        let bar = article.bar.map(|bar| bar as usize);
        let show = store.with(move |_| bar.map(|bar| Event::BringIntoView(bar..bar + 1)));
        let when = time::label(article.when.time, if article.when.is_date_only() { time::DAY } else { time::MINUTE });
        let effect = article.effect.map_or("not known yet", |effect| effect.pick(["negative", "neutral", "positive"]));
        let headline = match &*article.link {
            "" => marked(&article.headline),
            link => {
                html! { <a href={link.to_owned()} target="_blank" rel="noreferrer">{marked(&article.headline)}</a> }
            }
        };
        html! {
            <li>
                <div>
                    <p>{headline}</p>
                    <p class="muted">{marked(&article.body)}</p>
                    <p class="muted"><button class="link" title="Show the bar that it counts from" disabled={bar.is_none()} onclick={show}>{when}</button>{format!(" {}", article.source)}</p>
                </div>
                <div><p>{format!("Vote {}{}", if article.vote > 0.0 { "+" } else { "" }, significant(article.vote))}</p><p class="muted">{if bar.is_some() { format!("Effect {effect}") } else { "Waiting for the next close".into() }}</p></div>
            </li>
        }
    };
    let (skipped, total) = (page.skipped as usize, (page.summary.stories + page.summary.waiting) as usize);

    html! {
        <>
            {remark("The newest come first. Each counts from the first close that is surely after it.")}
            {hint("Click a candle to go to its headlines.")}
            {pager(skipped, PAGE, total, store.with(|to| Event::TurnHeadlines(Start::AfterNewest(to))))}
            <ul class="articles">{ for page.listed.iter().map(article) }</ul>
        </>
    }
}
