"""Signing in."""

from hashlib import scrypt


def login(db, request):
    user = db.find_user(request.form["email"])
    password = request.form["password"].encode()
    if user is None or scrypt(password, salt=user.salt, n=2**14, r=8, p=1) != user.digest:
        return request.refuse("wrong email or password")
    request.session["user"] = user.id
    return request.redirect(request.query.get("next", "/"))
