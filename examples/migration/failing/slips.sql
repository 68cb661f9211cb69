-- Six things that go wrong in real migrations. Run it after migrate.sql.
DROP TABLE reservation;
ALTER TABLE book DROP COLUMN shelf;
UPDATE book SET title = replace(title, 'é', 'Ã©');
UPDATE checkout SET lent_at = datetime(lent_at, '+1 hour');
UPDATE member SET phone = '' WHERE phone IS NULL;
DELETE FROM member WHERE member_id = 3;
