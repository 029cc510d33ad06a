"""The real bot, with each commit that reaches the disk held for as long as a slow disk would take."""

import time

from bot.process import cli
from storage.timeline import Timeline

FLUSH_SECONDS = 0.005


def main():
    count_commit = Timeline.count_commit

    def count_and_wait(timeline, db):
        count_commit(timeline, db)
        time.sleep(FLUSH_SECONDS)

    Timeline.count_commit = count_and_wait
    cli.main()
