"""Plays a Unity game that has the StateBridge package."""

from statebridge.discovery import connect, discover
from statebridge.errors import Error, NoGame, NotPassed, Refused
from statebridge.game import Game
from statebridge.launcher import launch

__all__ = ["Error", "Game", "NoGame", "NotPassed", "Refused", "connect", "discover", "launch"]
