import "github.com/validator/validator/contracts/railyard"

contract_id: "owned-ticket"
version:     "1"

format: "railyard"
schema: railyard.#Ticket & {
	front_matter: {
		owner!:       "catalogue" | "platform"
		write_paths!: railyard.#Text
	}
}
