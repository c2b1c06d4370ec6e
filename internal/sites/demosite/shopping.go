package demosite

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

const pageSize = 8

func (s *Site) listProducts(w http.ResponseWriter, r *http.Request) {
	query, category := strings.TrimSpace(r.FormValue("q")), r.FormValue("category")
	found := search(query, category, r.FormValue("sort"))
	pageCount := max(1, (len(found)+pageSize-1)/pageSize)
	number, _ := strconv.Atoi(r.FormValue("page"))
	number = min(max(number, 1), pageCount)
	link := func(to int) string {
		if to < 1 || to > pageCount {
			return ""
		}
		values := r.URL.Query()
		values.Set("page", strconv.Itoa(to))
		return "/?" + values.Encode()
	}
	title := cmp.Or(category, "All products")
	if query != "" {
		title = "Results for “" + query + "”"
	}
	s.render(w, r, http.StatusOK, "products", title, map[string]any{
		"Products": found[(number-1)*pageSize : min(len(found), number*pageSize)], "Categories": categories, "Category": category,
		"Sort": r.FormValue("sort"), "Number": number, "Count": pageCount, "Previous": link(number - 1), "Next": link(number + 1),
	})
}

func (s *Site) showProduct(w http.ResponseWriter, r *http.Request) {
	if product, ok := productBySlug(r.PathValue("slug")); ok {
		s.render(w, r, http.StatusOK, "product", product.Name, map[string]any{"Product": product})
		return
	}
	s.notFound(w, r)
}

func (s *Site) addToBasket(w http.ResponseWriter, r *http.Request) {
	product, ok := productBySlug(r.PathValue("slug"))
	if !ok {
		s.notFound(w, r)
		return
	}
	quantity, _ := strconv.Atoi(r.FormValue("quantity"))
	if left := product.Stock - s.state.Basket[product.Name]; quantity < 1 || quantity > left {
		problem := fmt.Sprintf("Choose a quantity of at least 1. We have %d left.", left)
		s.render(w, r, http.StatusUnprocessableEntity, "product", product.Name, map[string]any{"Product": product, "Problem": problem})
		return
	}
	s.state.Basket[product.Name] += quantity
	s.redirect(w, r, "/basket", fmt.Sprintf("Added %d × %s to your basket.", quantity, product.Name))
}

type basketLine struct {
	Product
	Quantity int
	Sum      Money
}

func (s *Site) basket() (lines []basketLine, total Money) {
	for _, product := range catalogue {
		if quantity := s.state.Basket[product.Name]; quantity > 0 {
			lines = append(lines, basketLine{product, quantity, product.Price * Money(quantity)})
			total += product.Price * Money(quantity)
		}
	}
	return lines, total
}

func (s *Site) showBasket(w http.ResponseWriter, r *http.Request) {
	lines, total := s.basket()
	s.render(w, r, http.StatusOK, "basket", "Your basket", map[string]any{"Lines": lines, "Total": total})
}

func (s *Site) changeBasket(w http.ResponseWriter, r *http.Request) {
	product, _ := productBySlug(r.PathValue("slug"))
	quantity, err := strconv.Atoi(r.FormValue("quantity"))
	switch {
	case s.state.Basket[product.Name] == 0:
		s.redirect(w, r, "/basket", "That is not in your basket.")
	case r.FormValue("remove") != "" || (err == nil && quantity == 0):
		delete(s.state.Basket, product.Name)
		s.redirect(w, r, "/basket", "Removed "+product.Name+".")
	case quantity < 1 || quantity > product.Stock:
		s.redirect(w, r, "/basket", fmt.Sprintf("Choose a quantity between 1 and %d.", product.Stock))
	default:
		s.state.Basket[product.Name] = quantity
		s.redirect(w, r, "/basket", "Your basket was updated.")
	}
}
