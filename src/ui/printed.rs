//! The one-file HTML report. It is the page's own views, drawn once out of sight with SVG in place of canvases, so the
//! report says exactly what the page says.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::CssStyleSheet;
use yew::prelude::*;

use crate::chart::pen::Size;
use crate::settings::{Declared, Settings, Tab};
use crate::ui::parts::figures::facts;
use crate::ui::parts::plot::{Printing, svg};
use crate::ui::parts::{remark, section};
use crate::ui::state::{State, Store};
use crate::ui::{browser, chart, header, selected, tabs, theme};

const CHART: Size = Size { width: 1000, height: 420, ratio: 1.0 };

pub fn view(state: &State, store: &Store) -> Html {
    let (Some(shown), palette) = (&state.results.shown, theme::light()) else { return Html::default() };
    let is_included = |tab: &Tab| match tab {
        Tab::News => state.results.news.is_some(),
        Tab::Experts => !state.evidence.ratings.is_empty(),
        Tab::Symbols => state.symbols.len() > 1,
        _ => true,
    };
    let tab = |tab: Tab| html! { <section><h2>{tab.label()}</h2>{tabs::content(tab, state, store)}</section> };
    let order = [Tab::Forecast, Tab::Patterns, Tab::Compare, Tab::Classic, Tab::News, Tab::Experts, Tab::Symbols];
    let setting = |declared: &crate::settings::Declaration| {
        (
            format!("{} ({})", declared.label, declared.name).into(),
            state.settings.get(declared.name).unwrap_or_default().into(),
        )
    };
    html! {
        <div id="printed" hidden=true>
            <ContextProvider<Printing> context={Printing(palette)}>
                <h1>{&shown.name}</h1>
                {remark(format!("{}. A report by Wickwise. Long tables show their first rows.", header::summary(shown)))}
                <div class="drawing">{chart::as_svg(state, palette, CHART).map(svg)}</div>
                { for order.into_iter().filter(is_included).map(tab) }
                if state.selection.is_some() { {selected::view(state, store)} }
                <div class="split">
                    {section("Settings", facts(Settings::DECLARATIONS.iter().map(setting).collect()))}
                    {section("Notes on the file", shown.notes.iter().map(|note| remark(note.text.clone())).collect())}
                </div>
            </ContextProvider<Printing>>
        </div>
    }
}

/// Saves what [`view`] has just drawn, and returns whether it had.
pub fn download(name: &str) -> bool {
    let Some(drawn) = document().get_element_by_id("printed") else { return false };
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
    true
}
