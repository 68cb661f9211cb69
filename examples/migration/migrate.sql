-- Moves old.db to the new schema. Prices become cents, and Loan becomes checkout.
ATTACH 'old.db' AS old;

CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY);
INSERT INTO schema_migrations VALUES (1);

CREATE TABLE main.member (member_id INTEGER PRIMARY KEY, full_name TEXT NOT NULL, phone TEXT);
INSERT INTO main.member SELECT MemberId, FullName, Phone FROM old.Member;

CREATE TABLE main.book (book_id INTEGER PRIMARY KEY, title TEXT NOT NULL, price_cents INTEGER NOT NULL, shelf TEXT);
INSERT INTO main.book SELECT BookId, Title, round(Price * 100), Shelf FROM old.Book;

CREATE TABLE checkout (
	loan_id   INTEGER PRIMARY KEY,
	member_id INTEGER NOT NULL REFERENCES member,
	book_id   INTEGER NOT NULL REFERENCES book,
	lent_at   DATETIME NOT NULL
);
INSERT INTO checkout SELECT LoanId, MemberId, BookId, LentAt FROM old.Loan;

CREATE TABLE main.reservation (
	member_id INTEGER NOT NULL REFERENCES member,
	book_id   INTEGER NOT NULL REFERENCES book,
	PRIMARY KEY (member_id, book_id)
);
INSERT INTO main.reservation SELECT MemberId, BookId FROM old.Reservation;
