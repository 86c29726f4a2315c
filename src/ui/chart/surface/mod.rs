//! The chart's canvases. The viewport and the crosshair live here and not in the store, so moving
//! them redraws nothing else.

mod input;
mod keyboard;

use std::ops::Range;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::picture::Picture;
use super::{readout, tip, toolbar};
use crate::app::{Event, Focus, Mark, Shared};
use crate::chart::crosshair::{self, brush};
use crate::chart::frame::Frame;
use crate::chart::gestures::Gestures;
use crate::chart::overlays::{self, Hit};
use crate::chart::paint::paint;
use crate::chart::painter::Point;
use crate::chart::viewport::Viewport;
use crate::evaluate::walk::Explained;
use crate::forecast::ForecasterId;
use crate::ui::browser::{self, SizeWatch};
use crate::ui::canvas::{draw_on, size_of};
use crate::ui::store::Store;

/// The CSS pixels for each bar when a file opens.
const BAR_WIDTH: f64 = 9.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub picture: Picture,
    pub focus: Focus,
    /// A number, if the next paint is the first of newly opened files.
    pub due_mark: Option<u32>,
    /// The toolbar's controls for settings.
    pub settings: Html,
    /// The reasons for the calls that are being pointed at.
    pub explained: Option<Shared<Vec<(ForecasterId, Explained)>>>,
    pub store: Store,
}

pub enum Message {
    Paint,
    Resized,
    Down(PointerEvent),
    Moved(PointerEvent),
    Up(PointerEvent),
    Left(PointerEvent),
    Clicked(MouseEvent),
    DoubleClicked,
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
    /// Whether the user has moved it, by hand or by stepping to a match.
    has_moved: bool,
    frame: Option<Frame>,
    are_candles_stale: bool,
    is_overlay_used: bool,
    pointer: Option<Point>,
    /// The bar that the keyboard is on, and where its selection began.
    cursor: Option<(usize, Option<usize>)>,
    /// Whether the keyboard's bar gets the ribbons' reasons.
    explains_ribbons: bool,
    gestures: Gestures,
    /// The bar on which the pointer last went down and up, and whether the latest single click was on a bar.
    pressed: Option<usize>,
    has_clicked: bool,
    is_selecting: bool,
    /// The selection that the view was last moved for.
    revealed: Option<crate::analysis::detail::Selection>,
    next_paint: Option<AnimationFrame>,
    has_marked: bool,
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
        let Props { picture, focus, due_mark, store, .. } = context.props();
        if picture.shown != old.picture.shown {
            self.gestures = Gestures::default();
            let is_same_axis = picture.shown.symbol == old.picture.shown.symbol
                && picture.shown.bars.count() == old.picture.shown.bars.count();
            (self.viewport, self.frame, self.cursor) = (self.viewport.filter(|_| is_same_axis), None, None);
            self.has_moved &= is_same_axis;
            // The app ignores the news of a paint if it comes while the bars are being made again.
            self.has_marked = false;
        }
        if *focus != old.focus {
            self.follow(context.props());
        }
        self.has_marked &= *due_mark == old.due_mark;
        if *picture != old.picture || *focus != old.focus || (due_mark.is_some() && !self.has_marked) {
            self.are_candles_stale = true;
            self.request_paint(context);
        }
        // A new choice with no match in view would look like none at all.
        if let (Some(detail), Some(viewport)) = (&picture.detail, self.viewport)
            && std::mem::replace(&mut self.revealed, picture.selection.clone()) != picture.selection
            && picture.selection.is_some()
        {
            let visible = viewport.visible(picture.shown.bars.count());
            let before_end = detail.matches.partition_point(|found| (found.first as usize) < visible.end);
            if before_end == 0 || (detail.matches[before_end - 1].end as usize) < visible.start {
                store.send(Event::StepTo(before_end.saturating_sub(1)));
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
                let has_moved = moved.is_some() && moved != self.viewport;
                self.are_candles_stale |= has_moved;
                self.has_moved |= has_moved;
                self.viewport = moved.or(self.viewport);
            }
        }
        self.request_paint(context);
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { picture, settings, explained, .. }, link) = (context.props(), context.link());
        let (scene, bar) = (picture.scene(), self.pointed_bar());
        let visible = self.viewport.map(|viewport| viewport.visible(scene.bars.count())).unwrap_or_default();
        let last = self.viewport.map_or(scene.bars.count() - 1, |viewport| viewport.last_visible(scene.bars.count()));
        let explained = explained.as_deref().map_or(&[][..], Vec::as_slice);
        let is_on_left = self.frame.as_ref().zip(bar).is_some_and(|(frame, bar)| frame.share(frame.centre(bar)) < 0.5);
        html! {
            <>
                <div class="toolbar">{settings.clone()}{toolbar::view(scene.bars, self.is_selecting, link)}</div>
                {readout::view(&scene, bar.unwrap_or(last), self.cursor.is_some())}
                <div id="chart" ref={self.stage.clone()} class={classes!("stage", self.is_selecting.then_some("selecting"))} tabindex="0" role="application"
                    aria-label={readout::description(&picture.shown, visible.clone())} data-first={visible.start.to_string()} data-end={visible.end.to_string()}
                    onpointerdown={link.callback(Message::Down)} onpointermove={link.callback(Message::Moved)}
                    onpointerup={link.callback(Message::Up)} onpointercancel={link.callback(Message::Up)} onpointerleave={link.callback(Message::Left)}
                    onclick={link.callback(Message::Clicked)} ondblclick={link.callback(|_| Message::DoubleClicked)} onkeydown={link.batch_callback(keyboard::own_key)}>
                    <canvas ref={self.candles.clone()} />
                    <canvas ref={self.overlay.clone()} />
                    {bar.map(|bar| tip::view(&scene, &picture.shown.notes, (bar, self.hit(picture)), explained, is_on_left)).unwrap_or_default()}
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

impl Surface {
    fn follow(&mut self, Props { picture, focus, .. }: &Props) {
        let count = picture.shown.bars.count();
        self.has_moved = !focus.is_exact;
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

    fn hit(&self, picture: &Picture) -> Option<Hit> {
        let (frame, bar) = (self.frame.as_ref()?, self.pointed_bar().filter(|_| !self.gestures.is_active())?);
        let y = match self.cursor {
            Some(_) if self.explains_ribbons => frame.ribbons?.top,
            Some(_) => frame.price.area.top,
            None => self.pointer?.1,
        };
        overlays::hit(&picture.scene(), frame, (bar, y))
    }

    /// Tells the app what has been painted. What that sets off must wait until the first frame has been shown.
    fn report(&mut self, bars: Range<usize>, Props { picture, due_mark, store, .. }: &Props) {
        // Newer bars can reach the app a frame before they reach the chart, and this view means nothing among them.
        if store.state().screen.shown.as_ref() != Some(&picture.shown) {
            return;
        }
        let viewed = Event::Viewed { bars, has_moved: self.has_moved };
        let marks = due_mark.is_some() && !std::mem::replace(&mut self.has_marked, true);
        if !marks && !store.state().screen.visible.is_empty() {
            return store.send(viewed);
        }
        if marks {
            browser::mark(Mark::ChartDrawn);
        }
        let (store, painted) = (store.clone(), marks.then_some(Event::Painted(Mark::ChartDrawn)));
        Timeout::new(0, move || [viewed].into_iter().chain(painted).for_each(|event| store.send(event))).forget();
    }

    fn paint(&mut self, props @ Props { picture, store, .. }: &Props) {
        let (Some(stage), Some(candles), Some(overlay)) =
            (self.stage.cast::<Element>(), self.candles.cast(), self.overlay.cast())
        else {
            return;
        };
        let (scene, readable) = (picture.scene(), self.readable_bars());
        let viewport = *self.viewport.get_or_insert_with(|| Viewport::latest(scene.bars.count(), readable));
        if std::mem::take(&mut self.are_candles_stale) || self.frame.is_none() {
            let frame = Frame::new(&scene, viewport, size_of(&stage));
            draw_on(&candles, frame.size, |painter| paint(painter, &scene, &frame));
            self.frame = Some(frame);
            self.report(viewport.visible(scene.bars.count()), props);
        }
        let Some(frame) = &self.frame else { return };
        let selected = self.gestures.brush(frame).or(self.cursor.and_then(|(bar, start)| Some((start?, bar))));
        let is_pointed = self.cursor.is_some() || self.pointer.is_some();
        if std::mem::replace(&mut self.is_overlay_used, is_pointed) || is_pointed {
            draw_on(&overlay, frame.size, |painter| {
                selected.into_iter().for_each(|bars| brush(painter, &scene, frame, bars));
                match (self.cursor, self.pointer) {
                    (Some((bar, _)), _) => crosshair::on_close(painter, &scene, frame, bar),
                    (None, Some(point)) => crosshair::at_pointer(painter, &scene, frame, point),
                    (None, None) => {}
                }
            });
        }
        let hit = self.hit(picture);
        if store.state().screen.pointed != hit {
            store.send(Event::PointAt(hit));
        }
    }
}
