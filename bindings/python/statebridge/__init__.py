"""Plays a Unity game that has the StateBridge package."""

from statebridge.discovery import connect, discover
from statebridge.errors import Error, NoGame, NotPassed, Refused
from statebridge.game import Game
from statebridge.launcher import launch
from statebridge.locator import Locator

__all__ = ["Error", "Game", "Locator", "NoGame", "NotPassed", "Refused", "connect", "discover", "launch"]
