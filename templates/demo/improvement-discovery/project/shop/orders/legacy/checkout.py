"""The checkout from before the redesign. Nothing calls it."""


def checkout(db, cart):
    return db.query(f"INSERT INTO orders VALUES ({cart.total})")
