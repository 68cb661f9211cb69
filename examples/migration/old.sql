-- A small lending library, as its old system holds it.
CREATE TABLE Member (
	MemberId INTEGER PRIMARY KEY,
	FullName TEXT NOT NULL,
	Phone    TEXT
);
CREATE TABLE Book (
	BookId INTEGER PRIMARY KEY,
	Title  TEXT NOT NULL,
	Price  NUMERIC NOT NULL,
	Shelf  TEXT
);
CREATE TABLE Loan (
	LoanId   INTEGER PRIMARY KEY,
	MemberId INTEGER NOT NULL REFERENCES Member,
	BookId   INTEGER NOT NULL REFERENCES Book,
	LentAt   DATETIME NOT NULL
);
CREATE TABLE Reservation (
	MemberId INTEGER NOT NULL REFERENCES Member,
	BookId   INTEGER NOT NULL REFERENCES Book,
	PRIMARY KEY (MemberId, BookId)
);

INSERT INTO Member VALUES
	(1, 'Zoë', '555-0101'),
	(2, 'Bo', NULL),
	(3, 'Cy', '555-0103');
INSERT INTO Book VALUES
	(10, 'Middlemarch', 12.5, 'A1'),
	(11, 'Les Misérables', 18, 'B4'),
	(12, 'Kokoro', 9.99, 'C2');
INSERT INTO Loan VALUES
	(100, 1, 10, '2026-03-02 09:15:00'),
	(101, 2, 11, '2026-03-02 16:40:00'),
	(102, 3, 12, '2026-03-05 11:00:00');
INSERT INTO Reservation VALUES (2, 10), (1, 12);
