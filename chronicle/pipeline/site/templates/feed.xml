<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title type="text">{{ edition.name | heading }}{{ ", " ~ edition.period.first.year if is_of_year }}</title>
<updated>{{ updated }}</updated>
{% if notice %}
<subtitle type="text">{{ notice }}</subtitle>
{% endif %}
<author><name>Chronicle</name></author>
<link rel="self" href="{{ here }}feed.xml"/>
<link href="{{ here }}index.html"/>
{% for entry, id, updated in entries %}
<entry{% if entry.language %} xml:lang="{{ entry.language }}"{% endif %}>
<id>{{ id }}</id>
<title type="text">{{ entry.text }}</title>
<published>{{ entry.date }}T00:00:00Z</published>
<updated>{{ updated }}</updated>
<link href="{{ to_year }}events/{{ entry.id | urlencode }}.html"/>
{% for article in entry.articles[:1] if article.url is web_address %}
<link rel="via" href="{{ article.url }}"/>
{% endfor %}
<summary type="text">{{ entry.date | day }}: {{ entry.text | isolated(entry.language) }}{{ " (Written by a language model.)" if entry.written_by }}</summary>
</entry>
{% endfor %}
</feed>
