"""Reads when something is to happen, and says it back: dates, times of day, lengths and repeats."""

from relaycore.language.moments import say_date
from relaycore.language.schedules.clocks import read_times_of_day
from relaycore.language.schedules.lengths import Length, find_length, read_length, say_length
from relaycore.language.schedules.reading import find_schedule, find_schedules, read_schedule
from relaycore.language.schedules.repeats import next_occurrence, say_repeat
from relaycore.language.schedules.schedule import Schedule, is_too_far, say_schedule

__all__ = [
    "Length",
    "Schedule",
    "find_length",
    "find_schedule",
    "find_schedules",
    "is_too_far",
    "next_occurrence",
    "read_length",
    "read_schedule",
    "read_times_of_day",
    "say_date",
    "say_length",
    "say_repeat",
    "say_schedule",
]
