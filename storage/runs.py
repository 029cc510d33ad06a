"""A server's best runs of the gauntlet, across its campaigns."""

import sqlite3

from rules.model.run import Run


def best_runs(db: sqlite3.Connection, guild: int, limit: int) -> list[Run]:
    """Those that rang the bell, with the least fire and the fewest dead; then those that got furthest."""
    found = db.execute(
        """SELECT data FROM campaigns JOIN records ON campaign = campaigns.id
           WHERE guild = ? AND kind = 'run' AND gone = 1 AND json_extract(data, '$.ending') != 'abandoned'
           ORDER BY json_extract(data, '$.ending') != 'rung', json_array_length(data, '$.route') DESC,
               ifnull(json_extract(data, '$.fire'), 0),
               json_array_length(data, '$.party') - ifnull(json_array_length(data, '$.survivors'), 0), version
           LIMIT ?""",
        (guild, limit),
    )
    return [Run.model_validate_json(data) for [data] in found]
