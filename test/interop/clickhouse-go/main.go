// Runs queries through clickhouse-go over HTTP, as Grafana's ClickHouse plugin does.
// It reads a login and the queries as JSON, and prints each one's row count or error.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"log"
	"os"
	"reflect"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
)

type job struct {
	Address, Database, Username, Password string
	Queries                               []string
}

type result struct {
	Rows  int    `json:"rows"`
	Error string `json:"error,omitempty"`
}

func main() {
	var given job
	if err := json.NewDecoder(os.Stdin).Decode(&given); err != nil {
		log.Fatal(err)
	}
	db := clickhouse.OpenDB(&clickhouse.Options{
		Protocol: clickhouse.HTTP,
		Addr:     []string{given.Address},
		Auth:     clickhouse.Auth{Database: given.Database, Username: given.Username, Password: given.Password},
	})
	if err := db.Ping(); err != nil {
		log.Fatal(err)
	}
	results := make([]result, len(given.Queries))
	for index, query := range given.Queries {
		if err := read(db, query, &results[index]); err != nil {
			results[index].Error = err.Error()
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		log.Fatal(err)
	}
}

func read(db *sql.DB, query string, into *result) error {
	// The driver sends a deadline as max_execution_time, which a strictly read-only login would refuse.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	rows, err := db.QueryContext(clickhouse.Context(ctx), query)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	cells := make([]any, len(columns))
	for index, column := range columns {
		cells[index] = reflect.New(column.ScanType()).Interface()
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		into.Rows++
	}
	return rows.Err()
}
