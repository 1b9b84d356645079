//! What lies within steps and rules, at any depth.

use crate::{Action, Condition, Rule, Selector, ValueMatch, limits};

#[derive(Default)]
pub(crate) struct Parts<'a> {
    /// The names of the remembered numbers that are used.
    pub numbers: Vec<&'a str>,
    /// The same for texts.
    texts: Vec<&'a str>,
    /// How many selectors and conditions there are.
    tests: usize,
}

impl<'a> Parts<'a> {
    pub fn of_action(action: &'a Action) -> Self {
        let mut parts = Self::default();
        parts.add_action(action);
        parts
    }

    pub fn of_rules(rules: &'a [Rule]) -> Self {
        let mut parts = Self::default();
        parts.add_rules(rules);
        parts
    }

    pub fn of_selector(selector: &'a Selector) -> Self {
        let mut parts = Self::default();
        parts.add_selector(selector);
        parts
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [&self.numbers[..], &self.texts].concat().into_iter()
    }

    pub fn check(&self) -> Result<(), String> {
        self.check_beside(&Self::default())
    }

    /// Checks that one frame can try these and `others`.
    pub fn check_beside(&self, others: &Self) -> Result<(), String> {
        if self.tests + others.tests > limits::TESTS {
            return Err(format!("at most {} selectors and conditions may be in use at once", limits::TESTS));
        }
        Ok(())
    }

    fn add_rules(&mut self, rules: &'a [Rule]) {
        for rule in rules {
            rule.actions().for_each(|action| self.add_action(action));
            rule.when.iter().for_each(|condition| self.add_condition(condition));
        }
    }

    fn add_action(&mut self, action: &'a Action) {
        let spec = action.spec();
        self.add_rules(spec.rules);
        self.texts.extend(spec.text.and_then(|test| test.remembered()));
        spec.call.iter().flat_map(|call| &call.returns).for_each(|test| self.add_value_test(test));
        spec.condition.into_iter().for_each(|condition| self.add_condition(condition));
        spec.others.into_iter().chain(spec.target.selector()).for_each(|selector| self.add_selector(selector));
    }

    fn add_condition(&mut self, condition: &'a Condition) {
        condition.walk(&mut |part| {
            match part {
                Condition::State(tests) => tests.values().for_each(|test| self.add_value_test(test)),
                Condition::Member(test) => self.add_value_test(&test.is),
                _ => self.tests += usize::from(part.selector().is_none()),
            }
            part.selector().into_iter().for_each(|selector| self.add_selector(selector));
        });
    }

    fn add_value_test(&mut self, test: &'a ValueMatch) {
        self.tests += 1;
        match test {
            ValueMatch::Number(test) => self.numbers.extend(test.remembered()),
            ValueMatch::Text(test) => self.texts.extend(test.remembered()),
        }
    }

    fn add_selector(&mut self, selector: &'a Selector) {
        selector.walk(&mut |part| {
            self.tests += 1;
            self.numbers.extend(part.number.iter().chain(&part.sorting_order).flat_map(|test| test.remembered()));
            self.texts.extend(part.text.iter().chain(&part.sprite).filter_map(|test| test.remembered()));
            part.value.iter().for_each(|test| self.add_value_test(test));
        });
    }
}
