package stream

import (
	"errors"
	"strconv"
	"testing"
)

type countedFile struct{ closed int }

func (f *countedFile) Close() { f.closed++ }

func borrowNumbered(t *testing.T, cache *Cache, number int) (*countedFile, func()) {
	t.Helper()
	open := func() (*countedFile, error) { return &countedFile{}, nil }
	file, giveBack, err := Borrow(cache, CacheKey{Member: strconv.Itoa(number)}, open)
	if err != nil {
		t.Fatal(err)
	}
	return file, giveBack
}

func TestCacheClosesAFileOnlyWhenNobodyReadsIt(t *testing.T) {
	cache := &Cache{}
	first, giveBackFirst := borrowNumbered(t, cache, 0)
	second, giveBackSecond := borrowNumbered(t, cache, 0)
	if first != second {
		t.Error("the file was opened twice")
	}
	giveBackFirst()
	giveBackFirst()
	cache.Close()
	if first.closed != 0 {
		t.Error("the file was closed under its second reader")
	}
	giveBackSecond()
	if first.closed != 1 {
		t.Errorf("the file was closed %d times", first.closed)
	}
}

func TestCacheKeepsOnlyTheLastIdleFiles(t *testing.T) {
	cache := &Cache{}
	var files []*countedFile
	for number := range mostIdle + 1 {
		file, giveBack := borrowNumbered(t, cache, number)
		giveBack()
		files = append(files, file)
	}
	if files[0].closed != 1 || files[1].closed != 0 {
		t.Errorf("the oldest two were closed %d and %d times", files[0].closed, files[1].closed)
	}
	cache.Close()
	for number, file := range files {
		if file.closed != 1 {
			t.Errorf("file %d was closed %d times", number, file.closed)
		}
	}
}

func TestNilCacheKeepsNothing(t *testing.T) {
	file, giveBack := borrowNumbered(t, nil, 0)
	giveBack()
	if file.closed != 1 {
		t.Errorf("the file was closed %d times", file.closed)
	}
}

func TestCacheTriesAgainAfterAFailure(t *testing.T) {
	cache := &Cache{}
	failure := errors.New("no room")
	_, _, err := Borrow(cache, CacheKey{Member: "0"}, func() (*countedFile, error) { return nil, failure })
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	if file, _ := borrowNumbered(t, cache, 0); file == nil {
		t.Error("the failure was kept")
	}
}
