"""The page that lists a customer's orders."""


def list_orders(db, customer):
    orders = db.query("SELECT * FROM orders WHERE customer = ?", customer)
    for order in orders:
        order.lines = db.query("SELECT * FROM lines WHERE order_id = ?", order.id)
    return sorted(orders, key=lambda order: order.placed, reverse=True)
