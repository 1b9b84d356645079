//! Using text fields, dropdowns and sliders as a player does.

use super::session::Session;
use super::targets::{Setback, Spot};
use crate::scene::{Need, Obstacle, Rigor};
use crate::{Fact, Navigation, NodeId, Op, Point};
use statebridge_protocol::{Cause, Choose, Failure, Role, Selector, Slide, Span, Type, inline, quoted};

/// A field takes focus in the LateUpdate after its click; some games wait a little longer.
const FOCUS_FRAMES: usize = 10;
const SLIDE_SPAN: Span = Span::Frames(6);

impl Session<'_> {
    /// The control with this role that the spot is on, or is a part of.
    async fn control(&self, spot: &Spot, role: Role, kind: &str) -> Result<NodeId, Setback> {
        let Spot::Target(aim, _) = spot else { return Err(Setback::Absent) };
        for node in [Some(aim.node), aim.handlers.press].into_iter().flatten() {
            if self.game.status(node).await.is_ok_and(|look| look.status.role == role) {
                return Ok(node);
            }
        }
        Err(Failure::new(Cause::Mismatch, format!("{} is not {kind}", self.game.path(aim.node))).into())
    }

    pub async fn type_text(&self, typing: &Type, spot: &Spot) -> Result<(), Setback> {
        let game = self.game;
        let field = self.control(spot, Role::Field, "a text field").await?;
        let status = async || game.status(field).await.map(|look| look.status).unwrap_or_default();
        if status().await.read_only {
            return Err(Setback::Blocked(field, Obstacle::ReadOnly));
        }
        self.click(spot).await?;
        for waited in 0.. {
            self.next_act().await?;
            if status().await.focused {
                break;
            }
            if waited == FOCUS_FRAMES {
                return Err(
                    Failure::new(Cause::Undeliverable, format!("{} did not take focus", game.path(field))).into()
                );
            }
        }
        let typed = game.ask_texts(Op::Type(field, typing.text.clone())).await;
        let mut typed = typed.map_err(|reason| Failure::new(Cause::Undeliverable, reason))?.into_iter();
        let (held, shown) = (typed.next().unwrap_or_default(), typed.next().unwrap_or_default());
        {
            let mut board = game.board.lock();
            // What validation leaves of a secret, or a label that takes a part of it for a tag, gives it away.
            if board.secrets.appear_in(&typing.text) {
                board.keep_secret(&held);
                board.keep_secret(&crate::scene::without_markup(&held));
            }
        }
        if held != typing.text {
            let (path, shown) = (game.path(field), quoted(&shown));
            self.warn(format!("{path} did not take the text as typed, and holds {shown}"));
        }
        self.note(|step| step.value = shown.into());
        if typing.submit {
            self.next_act().await?;
            if !game.ask(Op::Navigate(Navigation::Submit)).await.contains(&Fact::Yes) {
                return Err(Failure::new(
                    Cause::Undeliverable,
                    format!("{} lost focus before Enter", game.path(field)),
                )
                .into());
            }
        }
        Ok(self.frame().await?)
    }

    pub async fn choose_option(&self, choose: &Choose, spot: &Spot) -> Result<(), Setback> {
        let game = self.game;
        let dropdown = self.control(spot, Role::Dropdown, "a dropdown").await?;
        let options = game.ask_texts(Op::Options(dropdown)).await.unwrap_or_default();
        let shown: Vec<_> = options.iter().map(|option| crate::scene::without_markup(option)).collect();
        let Some(index) = shown.iter().position(|option| choose.option.holds(option)) else {
            let (wanted, options) = (inline(&choose.option), inline(&shown));
            let message = format!("{} has no option {wanted}; it has {options}", game.path(dropdown));
            return Err(Setback::NotYet(Failure::new(Cause::Mismatch, message)));
        };
        // uGUI and TextMeshPro both name the items of an open list in this way.
        let item: Selector =
            format!("Dropdown List//Item {index}: *").parse().map_err(|error| Failure::new(Cause::Bridge, error))?;
        let own_items = async || {
            let mut items = game.select(&item, Rigor::Checked).await;
            items.retain(|item| game.mirror.borrow().is_within(*item, dropdown));
            items
        };
        // A dropdown does not open while its last list is still fading out.
        if !own_items().await.is_empty() {
            let message = format!("{} is still showing its list", game.path(dropdown));
            return Err(Setback::NotYet(Failure::new(Cause::Mismatch, message)));
        }
        self.click(spot).await?;
        let click_item = async || {
            let items = own_items().await;
            self.bring_into_view(*items.first().ok_or(Setback::Absent)?).await?;
            let aim = self.aims(&items, Need::Press, 1).await?.swap_remove(0);
            self.click(&Spot::Target(aim, Need::Press)).await
        };
        self.persist(Some(&item), click_item).await?;
        self.note(|step| step.value = shown[index].clone().into());
        Ok(())
    }

    pub async fn slide(&self, slide: &Slide, spot: &Spot) -> Result<(), Setback> {
        let game = self.game;
        let slider = self.control(spot, Role::Slider, "a slider").await?;
        let mismatch =
            |message: String| Setback::Fatal(Failure::new(Cause::Mismatch, format!("{} {message}", game.path(slider))));
        let Some(Fact::Track(track)) = game.ask(Op::Track(slider, slide.to)).await.pop() else {
            return Err(mismatch("has no handle and no fill to slide".into()));
        };
        if !(track.min..=track.max).contains(&slide.to) {
            return Err(mismatch(format!("goes from {} to {}, not to {}", track.min, track.max, slide.to)));
        }
        // A press on the handle keeps its grip; a press elsewhere makes the value jump to the pointer.
        let grip = match track.handle {
            Some(handle) => {
                self.reach.aim(game, handle, Need::Press).await.ok().filter(|aim| aim.region.contains(track.now))
            }
            None => None,
        };
        match grip {
            Some(aim) => self.stroke(&Spot::Target(aim, Need::Press), |_| track.wanted - track.now, SLIDE_SPAN).await?,
            None => self.stroke(spot, |from: Point| track.wanted - from, SLIDE_SPAN).await?,
        }
        // A slider that the game removed once it was set has nothing more to show.
        let Some(value) = game.status(slider).await.ok().and_then(|look| look.status.value) else { return Ok(()) };
        if (value - slide.to).abs() > (track.max - track.min) * 0.005 {
            return Err(mismatch(format!("stopped at {value}, not at {}", slide.to)));
        }
        self.note(|step| step.value = value.into());
        Ok(())
    }
}
