"""One day's orders as CSV, for the accountant."""


def export_day(db, day):
    rows = db.query("SELECT id, total FROM orders WHERE placed = ? LIMIT 500", day)
    return "".join(f"{row.id},{row.total}\n" for row in rows)
