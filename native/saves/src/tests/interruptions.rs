//! Stops a swap, a restore or a recovery at each change that it makes, and then recovers.

use super::faults::{self, Fault};
use super::game::{Engine, Game};
use crate::Error;

/// Calls `check` with a fresh game for each point at which `work` can be struck.
fn at_every_change<T>(fault: Fault, set_up: impl Fn(&Game), work: impl Fn(&Game) -> T, check: impl Fn(&Game, T)) {
    for spared in 0.. {
        let game = Game::new();
        set_up(&game);
        println!("{fault:?} after {spared} changes");
        match faults::after(spared, fault, || work(&game)) {
            Some(result) => check(&game, result),
            None => return assert!(spared > 8, "only {spared} changes were seen"),
        }
    }
}

/// Kills `work` at every change, and follows each kill with every kind of recovery.
fn survives_kills(set_up: impl Fn(&Game), work: impl Fn(&Game)) {
    let recoveries: [fn(&Game); 3] = [
        |game| assert!(game.boot_and_quit().unwrap().unrecovered.is_none()),
        |game| drop(game.restore().unwrap()),
        |game| {
            game.run_test(game.full_swap());
            game.finish().unwrap();
        },
    ];
    for recover in recoveries {
        at_every_change(Fault::Killed, &set_up, &work, |game, ()| {
            recover(game);
            game.assert_own();
        });
    }

    // A build without the plugin plays on whatever the folder holds.
    at_every_change(Fault::Killed, &set_up, &work, |game, ()| {
        let was_swapped = game.journal("backup").exists();
        if !was_swapped {
            game.assert_own();
        }
        game.play("user", Engine::start(&game.folder));
        let played = game.now();
        game.boot_and_quit().unwrap();
        if was_swapped {
            game.assert_own();
            assert_eq!(game.set_aside().last(), Some(&played));
        } else {
            assert_eq!(game.now(), played);
        }
    });
}

#[test]
fn a_killed_swap_is_undone() {
    survives_kills(|_| {}, |game| drop(game.swap(game.full_swap())));
}

#[test]
fn a_killed_restore_is_completed() {
    survives_kills(|game| game.run_test(game.full_swap()), |game| drop(game.finish()));
}

#[test]
fn a_killed_recovery_is_completed() {
    survives_kills(|game| game.run_test(game.full_swap()), |game| drop(game.boot_and_quit()));
}

#[test]
fn a_killed_recovery_keeps_what_the_user_played_before_it() {
    let set_up = |game: &Game| {
        game.run_test(game.full_swap());
        game.play("user", Engine::start(&game.folder));
    };
    let model = Game::new();
    set_up(&model);
    let played = model.now();
    at_every_change(
        Fault::Killed,
        set_up,
        |game| drop(game.boot_and_quit()),
        |game, ()| {
            game.boot_and_quit().unwrap();
            game.assert_own();
            assert_eq!(game.set_aside()[0], played);
        },
    );
}

#[test]
fn a_game_restarted_after_a_killed_swap_finds_the_whole_test_save() {
    let model = Game::new();
    model.swap(model.full_swap()).unwrap();
    at_every_change(
        Fault::Killed,
        |_| {},
        |game| drop(game.swap(game.full_swap())),
        |game, ()| {
            game.swap(game.full_swap()).unwrap();
            assert_eq!(game.now(), model.now());
        },
    );
}

#[test]
fn a_swap_that_fails_undoes_itself() {
    at_every_change(
        Fault::Hiccup,
        |_| {},
        |game| game.swap(game.full_swap()).is_err(),
        |game, refused| {
            assert!(refused);
            game.assert_own();
        },
    );
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    at_every_change(
        Fault::DiskFull,
        |_| {},
        |game| game.swap(game.full_swap()).map(drop),
        |game, result| {
            let error = result.unwrap_err();
            assert!(error.to_string().contains("no storage space"), "{error}");
            if matches!(error, Error::NotRestored { .. }) {
                game.restore().unwrap();
            }
            game.assert_own();
        },
    );
}

#[test]
fn a_disk_too_full_for_the_backup_or_the_captured_save_refuses_before_anything_has_moved() {
    let game = Game::new();
    let modified = |name| game.folder.join(name).metadata().unwrap().modified().unwrap();
    let before = modified("prefs");
    let mut failed_paths = String::new();
    for spared in 0.. {
        let error = faults::after(spared, Fault::DiskFull, || game.swap(game.full_swap()).err().unwrap()).unwrap();
        game.assert_own();
        assert_eq!(modified("prefs"), before);
        assert!(!game.journal("scratch").exists());
        failed_paths += &error.to_string();
        if failed_paths.contains("journal.json") {
            break;
        }
    }
    assert!(failed_paths.contains("one.sav") && failed_paths.contains("two.sav"), "{failed_paths}");
}

#[test]
fn a_restore_on_a_full_disk_keeps_the_backup_and_says_where() {
    let set_up = |game: &Game| game.run_test(game.full_swap());
    at_every_change(Fault::DiskFull, set_up, Game::finish, |game, result| {
        let error = result.unwrap_err();
        assert!(error.to_string().contains(game.journal("backup").to_str().unwrap()), "{error}");
        game.restore().unwrap();
        game.assert_own();
    });
}
