//! The chart's canvases and their input. The viewport and the crosshair live here and not in the store, so moving
//! them redraws nothing else.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::picture::Picture;
use super::{readout, saving, toolbar};
use crate::analysis::news::Start;
use crate::chart::crosshair::{brush, crosshair};
use crate::chart::frame::Frame;
use crate::chart::gestures::{Finish, Gestures};
use crate::chart::paint::paint;
use crate::chart::pen::{Point, Size};
use crate::chart::viewport::Viewport;
use crate::patterns::letters;
use crate::settings::Tab;
use crate::ui::browser::SizeWatch;
use crate::ui::canvas::{draw_on, point_of, size_of};
use crate::ui::state::{Focus, Store};

/// The CSS pixels for each bar when a file opens.
const BAR_WIDTH: f64 = 9.0;
const KEY_ZOOM: f64 = 1.3;
const KEY_PAN: f64 = 0.25;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub picture: Picture,
    pub focus: Focus,
    /// The toolbar's controls for settings.
    pub settings: Html,
    /// The reasons for the call that is being pointed at.
    pub reasons: Option<Html>,
    pub store: Store,
}

pub enum Message {
    Paint,
    Resized,
    Down(PointerEvent),
    Moved(PointerEvent),
    Up(PointerEvent),
    Left(PointerEvent),
    Wheel(WheelEvent),
    Key(KeyboardEvent),
    Fit,
    /// Show this many milliseconds, up to the last bar.
    Latest(f64),
    GoTo(f64),
    ToggleSelecting,
    SavePng,
    SaveSvg,
}

#[derive(Default)]
pub struct Surface {
    stage: NodeRef,
    candles: NodeRef,
    overlay: NodeRef,
    /// None until the width is known.
    viewport: Option<Viewport>,
    frame: Option<Frame>,
    are_candles_stale: bool,
    pointer: Option<Point>,
    /// The bar that the keyboard is on, and where its selection began.
    cursor: Option<(usize, Option<usize>)>,
    gestures: Gestures,
    is_selecting: bool,
    /// The selection that the view was last moved for.
    revealed: Option<crate::analysis::detail::Selection>,
    next_paint: Option<AnimationFrame>,
    watches: Option<(Option<SizeWatch>, [EventListener; 2])>,
}

impl Component for Surface {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let mut surface = Self::default();
        if context.props().focus.is_exact {
            surface.follow(context.props());
        }
        surface
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let Props { picture, focus, store, .. } = context.props();
        if picture.shown != old.picture.shown {
            self.gestures = Gestures::default();
            let is_same_axis = picture.shown.symbol == old.picture.shown.symbol
                && picture.shown.bars.count() == old.picture.shown.bars.count();
            (self.viewport, self.frame, self.cursor) = (self.viewport.filter(|_| is_same_axis), None, None);
        }
        if *focus != old.focus {
            self.follow(context.props());
        }
        if *picture != old.picture || *focus != old.focus {
            self.are_candles_stale = true;
            self.request_paint(context);
        }
        // A new selection with no match in view would look like none at all.
        if let (Some(detail), Some(viewport)) = (&picture.detail, self.viewport)
            && std::mem::replace(&mut self.revealed, picture.selection.clone()) != picture.selection
        {
            let visible = viewport.visible(picture.shown.bars.count());
            let before_end = detail.matches.partition_point(|found| (found.first as usize) < visible.end);
            if before_end == 0 || (detail.matches[before_end - 1].end as usize) < visible.start {
                store.update(|state| state.step_to(before_end.saturating_sub(1)));
            }
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Paint => {
                self.next_paint = None;
                self.paint(context.props());
                return true;
            }
            Message::Resized => self.are_candles_stale = true,
            Message::ToggleSelecting => self.is_selecting ^= true,
            message => {
                let moved = self.respond(message, context.props());
                self.are_candles_stale |= moved.is_some() && moved != self.viewport;
                self.viewport = moved.or(self.viewport);
            }
        }
        self.request_paint(context);
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { picture, settings, reasons, .. }, link) = (context.props(), context.link());
        let (scene, bar) = (picture.scene(), self.pointed_bar());
        let visible = self.viewport.map(|viewport| viewport.visible(scene.bars.count())).unwrap_or_default();
        let is_on_left = self.frame.as_ref().zip(bar).is_some_and(|(frame, bar)| frame.share(frame.centre(bar)) < 0.5);
        html! {
            <>
                <div class="toolbar">{settings.clone()}{toolbar::view(scene.bars, self.is_selecting, link)}</div>
                <div id="chart" ref={self.stage.clone()} class={classes!("stage", self.is_selecting.then_some("selecting"))} tabindex="0" role="application"
                    aria-label={readout::description(&picture.shown, visible.clone())} data-first={visible.start.to_string()} data-end={visible.end.to_string()}
                    onpointerdown={link.callback(Message::Down)} onpointermove={link.callback(Message::Moved)}
                    onpointerup={link.callback(Message::Up)} onpointercancel={link.callback(Message::Up)} onpointerleave={link.callback(Message::Left)}
                    ondblclick={link.callback(|_| Message::Fit)} onkeydown={link.batch_callback(own_key)}>
                    <canvas ref={self.candles.clone()} />
                    <canvas ref={self.overlay.clone()} />
                    {readout::view(&scene, bar, self.cursor.is_some())}
                    {bar.map(|bar| readout::call(&scene, bar, reasons.clone(), is_on_left)).unwrap_or_default()}
                </div>
            </>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        let Some(stage) = self.stage.cast::<Element>().filter(|_| is_first) else { return };
        let [resized, zoomed, wheeled] = [(); 3].map(|()| context.link().clone());
        // Yew's own wheel listener is passive, and could not keep the page from scrolling.
        let wheel = EventListener::new_with_options(
            &stage,
            "wheel",
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                event.prevent_default();
                wheeled.send_message(Message::Wheel(event.clone().unchecked_into()));
            },
        );
        // Moving to another screen changes the pixel ratio and not the element's size.
        let ratio = EventListener::new(&window(), "resize", move |_| zoomed.send_message(Message::Resized));
        self.watches = Some((SizeWatch::new(&stage, move || resized.send_message(Message::Resized)), [wheel, ratio]));
        self.request_paint(context);
    }
}

fn own_key(event: KeyboardEvent) -> Option<Message> {
    let keys = [
        "ArrowLeft",
        "ArrowRight",
        "ArrowUp",
        "ArrowDown",
        "PageUp",
        "PageDown",
        "Home",
        "End",
        "+",
        "=",
        "-",
        "0",
        "Enter",
        "Escape",
    ];
    let is_own = keys.contains(&event.key().as_str()) && !(event.ctrl_key() || event.meta_key() || event.alt_key());
    is_own.then(|| {
        event.prevent_default();
        Message::Key(event)
    })
}

impl Surface {
    fn follow(&mut self, Props { picture, focus, .. }: &Props) {
        let count = picture.shown.bars.count();
        self.viewport = if focus.is_exact {
            self.revealed.clone_from(&picture.selection);
            Some(Viewport { first: focus.bars.start as f64, span: focus.bars.len() as f64 }.clamped(count))
        } else {
            self.viewport.map(|viewport| viewport.showing(focus.bars.clone(), self.readable_bars(), count))
        };
    }

    fn request_paint(&mut self, context: &Context<Self>) {
        let link = context.link().clone();
        self.next_paint.get_or_insert_with(|| request_animation_frame(move |_| link.send_message(Message::Paint)));
    }

    fn readable_bars(&self) -> f64 {
        self.stage.cast::<Element>().map_or(100.0, |stage| f64::from(stage.client_width()) / BAR_WIDTH)
    }

    fn pointed_bar(&self) -> Option<usize> {
        self.cursor.map(|(bar, _)| bar).or_else(|| self.frame.as_ref()?.bar_at(self.pointer?))
    }

    fn paint(&mut self, Props { picture, store, .. }: &Props) {
        let (Some(stage), Some(candles), Some(overlay)) =
            (self.stage.cast::<Element>(), self.candles.cast(), self.overlay.cast())
        else {
            return;
        };
        let (scene, readable) = (picture.scene(), self.readable_bars());
        let viewport = *self.viewport.get_or_insert_with(|| Viewport::latest(scene.bars.count(), readable));
        if std::mem::take(&mut self.are_candles_stale) || self.frame.is_none() {
            let frame = Frame::new(&scene, viewport, size_of(&stage));
            draw_on(&candles, frame.size, |pen| paint(pen, &scene, &frame));
            self.frame = Some(frame);
            let was_unseen = store.state().visible.replace(viewport.visible(scene.bars.count())).is_empty();
            if store.state().mark("chart-drawn") || was_unseen {
                // A timer runs after this frame has been shown.
                let store = store.clone();
                gloo::timers::callback::Timeout::new(0, move || store.update(|_| {})).forget();
            }
        }
        let Some(frame) = &self.frame else { return };
        let at_cursor =
            self.cursor.map(|(bar, _)| (frame.centre(bar), frame.price.scale.pixel(scene.bars.bar(bar).close)));
        draw_on(&overlay, frame.size, |pen| {
            let selected = self.gestures.brush(frame).or(self.cursor.and_then(|(bar, start)| Some((start?, bar))));
            selected.into_iter().for_each(|bars| brush(pen, &scene, frame, bars));
            at_cursor.or(self.pointer).into_iter().for_each(|point| crosshair(pen, &scene, frame, point));
        });
        let call = self.pointed_bar().filter(|&bar| !self.gestures.is_active() && scene.call_at(bar).is_some());
        if store.state().pointed_call != call {
            store.update(|state| state.pointed_call = call);
        }
    }

    /// Returns the new viewport, if the input gives one.
    fn respond(&mut self, message: Message, props: &Props) -> Option<Viewport> {
        let (stage, viewport, frame, bars) =
            (self.stage.cast::<Element>()?, self.viewport?, self.frame.as_ref()?, &props.picture.shown.bars);
        let count = bars.count();
        match message {
            Message::Down(event) if event.button() == 0 => {
                stage.set_pointer_capture(event.pointer_id()).ok();
                (self.pointer, self.cursor) = (Some(point_of(&event, &stage)), None);
                return Some(self.gestures.down(
                    event.pointer_id(),
                    self.pointer?,
                    self.is_selecting || event.shift_key(),
                    frame,
                    viewport,
                ));
            }
            Message::Moved(event) => {
                (self.pointer, self.cursor) = (Some(point_of(&event, &stage)), None);
                return Some(self.gestures.moved(event.pointer_id(), self.pointer?, frame, viewport));
            }
            Message::Up(event) => {
                let finish = self.gestures.up(event.pointer_id(), frame).filter(|_| event.type_() == "pointerup")?;
                self.finish(finish, props);
            }
            // A finger that lifts leaves the crosshair, or there would be no way to read it.
            Message::Left(event) if event.pointer_type() != "touch" => self.pointer = None,
            Message::Wheel(event) => {
                let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
                // A pinch on a touchpad arrives as a fine wheel with Ctrl held.
                let factor = ((event.delta_y() * unit).clamp(-300.0, 300.0)
                    * if event.ctrl_key() { 0.008 } else { 0.0016 })
                .exp();
                let sideways = event.delta_x() * unit * frame.size.ratio / f64::from(frame.plot().width());
                let anchor = frame.share(point_of(&event, &stage).0).min(1.0);
                return Some(if event.delta_x().abs() > event.delta_y().abs() {
                    viewport.panned(sideways, count)
                } else {
                    viewport.zoomed(factor, anchor, count)
                });
            }
            Message::Key(event) => return self.press(&event, viewport, props),
            Message::Fit => return Some(Viewport::all(count)),
            Message::Latest(length) => {
                return Some(Viewport::latest(
                    count,
                    (count - bars.index_at(bars.time(count - 1) - length + 1.0)) as f64,
                ));
            }
            Message::GoTo(time) => {
                let bar = bars.index_at(time);
                self.cursor = Some((bar, None));
                return Some(viewport.showing(bar..bar + 1, self.readable_bars(), count));
            }
            Message::SavePng => saving::save_png(&props.picture, viewport, frame.size),
            Message::SaveSvg => {
                let size = Size { width: stage.client_width(), height: stage.client_height(), ratio: 1.0 };
                saving::save_svg(&props.picture, viewport, size);
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, event: &KeyboardEvent, viewport: Viewport, props: &Props) -> Option<Viewport> {
        let count = props.picture.shown.bars.count();
        let last_visible = viewport.visible(count).end.max(1) - 1;
        let anchor = self.cursor.map_or(last_visible, |(bar, _)| bar);
        let zoom = |factor: f64| {
            viewport.zoomed(factor, ((anchor as f64 + 0.5 - viewport.first) / viewport.span).clamp(0.0, 1.0), count)
        };
        let key = event.key();
        let bar = match key.as_str() {
            "+" | "=" | "ArrowUp" => return Some(zoom(1.0 / KEY_ZOOM)),
            "-" | "ArrowDown" => return Some(zoom(KEY_ZOOM)),
            "0" => return Some(Viewport::all(count)),
            "PageUp" | "PageDown" => {
                self.cursor = None;
                return Some(viewport.panned(if key == "PageUp" { -KEY_PAN } else { KEY_PAN }, count));
            }
            "Enter" => {
                let (bar, start) = self.cursor?;
                self.cursor = Some((bar, None));
                self.finish(
                    start.map_or(Finish::Click(bar), |start| Finish::Select(start.min(bar), start.max(bar))),
                    props,
                );
                return None;
            }
            "Escape" => {
                self.cursor = None;
                return None;
            }
            "Home" => 0,
            "End" => count - 1,
            _ if self.cursor.is_none() => anchor,
            "ArrowLeft" => anchor.saturating_sub(1),
            _ => (anchor + 1).min(count - 1),
        };
        let start = self.cursor.and_then(|(_, start)| start).unwrap_or(anchor);
        self.cursor = Some((bar, event.shift_key().then_some(start)));
        let first = viewport.first.clamp(bar as f64 + 2.0 - viewport.span, bar as f64 - 1.0);
        Some(Viewport { first, ..viewport }.clamped(count))
    }

    fn finish(&mut self, finish: Finish, Props { picture, store, .. }: &Props) {
        self.is_selecting = false;
        store.update(|state| match finish {
            Finish::Click(bar) if state.view.tab == Tab::News && state.results.news.is_some() => {
                state.news_start = Start::AtBar(bar)
            }
            Finish::Click(bar) => state.select_segment(bar),
            Finish::Select(first, last) => {
                state.select_own(letters::text(&picture.shown.bars.letters[first..=last]).into());
                state.anchor = Some(last);
            }
        });
    }
}
