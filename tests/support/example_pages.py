"""Small pages, and the records on them, for the extractors' tests."""

BOOKS = [
    {"title": ["Dune"], "author": ["Frank Herbert"], "price": ["9.50"]},
    {"title": ["Good Omens"], "author": ["Terry Pratchett", "Neil Gaiman"], "price": ["12.00"]},
    {"title": ["Emma"], "author": ["Jane Austen"]},
    {"title": ["Cien años de soledad"], "author": ["Gabriel García Márquez"], "price": ["7.25"]},
]
OTHER_BOOKS = [
    {"title": ["Ulysses"], "author": ["James Joyce"]},
    {"title": ["SICP"], "author": ["Abelson", "Sussman", "Julie Sussman"], "price": ["41.00"]},
    {"title": ["Beloved"], "author": ["Toni Morrison"], "price": ["8.00"]},
]


def page(body):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "News", "Help"))
    return (
        f"<html><head><title>Shop</title></head><body><ul id=menu>{menu}</ul>"
        f"<div id=main>{body}</div><p id=foot>Open every day</p></body></html>"
    )


def book_page(books):
    def card(book):
        authors = ", ".join(f"<a href=/by>{name}</a>" for name in book["author"])
        price = "".join(f"<span class=price>${one}</span>" for one in book.get("price", ()))
        return f"<div class=book><h2>{book['title'][0]}</h2><p>{authors}</p>{price}</div>"

    return page("".join(map(card, books)))


def table(header, rows):
    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return page(f"<table><tr>{head}</tr>{body}</table>")


def column(records, field):
    return [record.get(field, [None])[0] for record in records]
