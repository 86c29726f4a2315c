//! The one-file HTML report. It is the page's own views, drawn once out of sight with SVG in place of canvases, so the
//! report says exactly what the page says.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::CssStyleSheet;
use yew::prelude::*;

use crate::app::Event;
use crate::chart::painter::{Palette, Size};
use crate::settings::{Setting, Tab};
use crate::ui::parts::figures::facts;
use crate::ui::parts::plot::svg;
use crate::ui::parts::printing::Printing;
use crate::ui::parts::{remark, section};
use crate::ui::store::Store;
use crate::ui::{browser, chart, header, selected, tabs, theme};

const CHART: Size = Size { width: 1000, height: 420, ratio: 1.0 };

/// The verdict comes first.
fn order() -> impl Iterator<Item = Tab> {
    std::iter::once(Tab::Forecast).chain(Tab::ALL.iter().copied().filter(|&tab| tab != Tab::Forecast))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub store: Store,
}

/// Draws one more part in each task, so that the page stays alive, and then saves them all.
#[component]
pub fn Printed(Props { store }: &Props) -> Html {
    let (drawn, palette) = (use_state(|| 1), use_memo((), |()| theme::light()));
    let (count, saver) = (*drawn, store.clone());
    use_effect_with(count, move |&count| {
        let next = Timeout::new(0, move || {
            if count < Tab::ALL.len() + 2 {
                return drawn.set(count + 1);
            }
            saver.state().screen.shown.iter().for_each(|shown| download(&shown.name));
            saver.send(Event::Print(false));
        });
        move || drop(next)
    });
    html! {
        <div id="printed" hidden=true>
            <ContextProvider<Printing> context={Printing(*palette)}>
                { for (0..count).map(|number| html! { <Part key={number} {number} palette={*palette} store={store.clone()} /> }) }
            </ContextProvider<Printing>>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct PartProps {
    /// The opening, then each tab, then the end.
    number: usize,
    palette: Palette,
    store: Store,
}

#[component]
fn Part(PartProps { number, palette, store }: &PartProps) -> Html {
    let state = &store.state();
    let Some(shown) = state.shown() else { return Html::default() };
    let setting = |&setting: &Setting| {
        let declared = setting.declaration();
        (
            html! { <>{declared.label}{" "}<code class="muted">{declared.name}</code></> },
            state.settings.get(setting).into(),
        )
    };
    match number.checked_sub(1).map(|place| order().nth(place)) {
        None => html! {
            <>
                <h1>{&shown.name}</h1>
                {remark(format!("{}. A report by Wickwise. Long tables show their first rows.", header::summary(shown).concat()))}
                <div class="drawing">{chart::as_svg(state, *palette, CHART).map(svg)}</div>
            </>
        },
        Some(Some(tab)) if !(tabs::of(tab).is_printed)(state) => Html::default(),
        Some(Some(tab)) => html! { <section><h2>{tabs::title(tab)}</h2>{(tabs::of(tab).view)(state, store)}</section> },
        Some(None) => html! {
            <>
                {tabs::forecaster::view(state, store)}
                { for state.selection().map(|selection| selected::view(&selection, state, store)) }
                <div class="split">
                    {section("Settings", facts(Setting::ALL.iter().map(setting).collect()))}
                    {section("Notes on the file", shown.notes.iter().map(|note| remark(note.text.clone())).collect())}
                </div>
            </>
        },
    }
}

fn download(name: &str) {
    let Some(drawn) = document().get_element_by_id("printed") else { return };
    let sheets = document().style_sheets();
    let rules =
        (0..sheets.length()).filter_map(|index| sheets.item(index)?.unchecked_into::<CssStyleSheet>().css_rules().ok());
    let styles: String = rules
        .flat_map(|rules| (0..rules.length()).filter_map(move |index| Some(rules.item(index)?.css_text())))
        .collect();
    let page = format!(
        "<!doctype html><html lang=\"en\" data-theme=\"light\"><meta charset=\"utf-8\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <meta name=\"viewport\" content=\"width=device-width\"><title>Wickwise report</title><style>{styles}</style>\
         <body class=\"report\"><main>{}</main></body></html>",
        drawn.inner_html()
    );
    browser::download(&format!("{name}-report.html"), gloo::file::Blob::new_with_options(&*page, Some("text/html")));
}
